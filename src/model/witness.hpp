#pragma once

#include <vector>

#include "model/model.hpp"
#include "model/semantics.hpp"

namespace flatacc {

/// A word, repeated. A step that chooses values is one transition, taken once.
struct Step {
  Word word;
  Integer times = 1;
  Choices choices;
  bool operator==(const Step&) const = default;
};

/// A finite run.
struct Witness {
  Configuration start;
  std::vector<Step> steps;
  Configuration end;
};

/// The same sequence of transitions, with its repetitions folded and its empty steps dropped.
std::vector<Step> fold_loops(const std::vector<Step>& steps);

}  // namespace flatacc
