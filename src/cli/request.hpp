#pragma once

#include "analysis/request.hpp"
#include "cli/options.hpp"

namespace flatacc::cli {

/// The tasks of the command line, with its formulas read over the document's names. Throws `InputError`.
Request make_request(const Options& options, const Document& document, const Budget& budget);

}  // namespace flatacc::cli
