// A refutation by the state equation is an inductive invariant, once the model also counts what it has fired.
// So it can be checked by one who knows nothing of equations, traps or the order of firings.
#pragma once

#include <vector>

#include "model/model.hpp"

namespace flatacc {

/// History variables are integers, numbered after the model's. They record a run, and never block a step.
struct HistoryInvariant {
  std::size_t variables = 0;
  /// By location: their initial values, in terms of the model's variables. One that is not listed starts at 0.
  std::vector<Substitution> start;
  /// By transition: their new values, in terms of all the old ones.
  std::vector<Substitution> updates;
  StateSet set;
};

/// The `StateEquation` of the transitions that the flow allows, with these facts about its unknowns.
HistoryInvariant history_invariant(const Model& model, const std::vector<Formula>& facts);

/// The model with the history variables, of which `history.set` is an invariant.
Model with_history(const Model& model, const HistoryInvariant& history);

}  // namespace flatacc
