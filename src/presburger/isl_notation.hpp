#pragma once

#include <optional>
#include <string>
#include <vector>

#include "presburger/formula.hpp"
#include "runtime/budget.hpp"

namespace flatacc::isl {

/// One tuple of a union set. Its parameters are its last variables.
struct NamedSet {
  std::string tuple;
  std::vector<std::string> variables;
  Formula formula;
};

/// The parts of the first union set in a text. If there is none, isl says why on standard error.
std::optional<std::vector<NamedSet>> read_union_set(const std::string& text, const Budget& budget);

}  // namespace flatacc::isl
