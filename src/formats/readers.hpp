// One reader for each format of models; load.cpp has their table. A reader overrides its own constants by
// `LoadOptions::settings`. The other options are applied to its result by `apply_options`.
#pragma once

#include "formats/load.hpp"
#include "grammar/source.hpp"

namespace flatacc {

Document read_ca(const Source& source, const LoadOptions& options, const Budget& budget);
Document read_fst(const Source& source, const LoadOptions& options, const Budget& budget);
Document read_spec(const Source& source, const LoadOptions& options, const Budget& budget);

}  // namespace flatacc
