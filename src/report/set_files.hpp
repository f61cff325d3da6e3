// Reports that other programs read as sets, as docs/output.md describes them. Each opens with comments that give the
// version of its format, the precision of each set, and the verdicts. A set past a format's limit throws `InputError`.
#pragma once

#include <string>

#include "analysis/result.hpp"

namespace flatacc {

std::string smt2_report(const Model& model, const Result& result, const Budget& budget);
std::string isl_report(const Model& model, const Result& result, const Budget& budget);
/// The only one that may throw `Stopped`.
std::string semilinear_report(const Model& model, const Result& result, const Budget& budget);
/// A .ca file that holds one set. Throws `InputError` unless the result has exactly one.
std::string saved_set_report(const Model& model, const Result& result, const Budget& budget);

}  // namespace flatacc
