#pragma once

#include <vector>

#include "explore/machine.hpp"
#include "runtime/budget.hpp"

namespace flatacc {

/// Exactly these states, as a decision diagram in which equal tails are shared.
StateSet set_of_states(const Model& model, std::vector<State> states, const Budget& budget);

}  // namespace flatacc
