#pragma once

#include <optional>
#include <vector>

#include "explore/state_table.hpp"
#include "ltl/fair_system.hpp"

namespace flatacc::ltl {

/// All reachable configurations of a small system, the initial ones first.
struct StateGraph {
  struct Edge {
    TransitionId transition;
    StateId other;
  };

  StateTable states;
  std::size_t initial_count = 0;
  std::vector<std::vector<Edge>> successors;
  std::vector<std::vector<Edge>> predecessors;
};

/// Nothing if there are too many.
std::optional<StateGraph> state_graph(const FairSystem& system, const Budget& budget);

}  // namespace flatacc::ltl
