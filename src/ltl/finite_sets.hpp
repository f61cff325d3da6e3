#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "explore/state_table.hpp"
#include "ltl/fair_system.hpp"
#include "ltl/set_space.hpp"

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

/// Sets as bit vectors, on which every operation is exact. The arguments outlive the result.
std::unique_ptr<SetSpace> finite_sets(const FairSystem& system, const StateGraph& graph,
                                      const std::vector<StateSet>& atoms, const Budget& budget);

}  // namespace flatacc::ltl
