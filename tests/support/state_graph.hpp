// The oracle for questions about all of a finite system: its graph, built by `fire`, and the definitions read off it.
#pragma once

#include <optional>
#include <vector>

#include "model/witness.hpp"

namespace flatacc::testing {

class StateGraph {
 public:
  /// The model chooses no values, and starts with none above 4. The search stops at `most` configurations.
  StateGraph(const Model& model, std::size_t most);

  bool is_complete() const { return edges_.size() == nodes_.size(); }
  const std::vector<Configuration>& nodes() const { return nodes_; }
  Witness run_to(std::size_t node) const;
  std::optional<std::size_t> find(const StateSet& set) const;
  Integer maximum(const Term& term) const;
  bool fires(TransitionId id) const;
  /// For each node of a complete graph: whether the transition can fire again from it.
  std::vector<bool> can_fire_again(TransitionId id) const;
  bool is_live() const;
  /// Whether some run leads to a larger configuration than it has passed, which makes a Petri net unbounded.
  bool grows() const;

 private:
  struct Edge {
    TransitionId transition;
    std::size_t node;
  };

  std::size_t transitions_;
  std::vector<Configuration> nodes_;
  std::vector<std::optional<Edge>> parents_;
  std::vector<std::vector<Edge>> edges_;
};

}  // namespace flatacc::testing
