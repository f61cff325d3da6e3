#pragma once

#include <optional>
#include <vector>

#include "diagram/state_space.hpp"

namespace flatacc::diagram {

/// A run after which no transition of one group ever fires again.
struct Loss {
  std::size_t group;
  Witness witness;
};

/// Nothing if, from every reachable configuration, each group can fire again.
std::optional<Loss> find_loss(StateSpace& space, const std::vector<std::vector<TransitionId>>& groups);

}  // namespace flatacc::diagram
