#pragma once

#include <string>

#include "analysis/result.hpp"

namespace flatacc {

/// The answers as the Model Checking Contest reads them.
std::string mcc_report(const Model& model, const Result& result);

}  // namespace flatacc
