#include "support/state_graph.hpp"

#include <algorithm>
#include <map>

#include "support/explicit_search.hpp"

namespace flatacc::testing {

StateGraph::StateGraph(const Model& model, std::size_t most) : transitions_(model.transitions.size()) {
  std::map<Configuration, std::size_t> index;
  const auto add = [&](const Configuration& configuration, std::optional<Edge> parent) {
    const auto [entry, is_new] = index.try_emplace(configuration, nodes_.size());
    if (is_new) {
      nodes_.push_back(configuration);
      parents_.push_back(parent);
    }
    return entry->second;
  };
  for (const Configuration& start : reachable_within({model.variables, model.locations, {}, model.initial}, 4)) {
    add(start, std::nullopt);
  }
  for (std::size_t node = 0; node < nodes_.size() && nodes_.size() <= most; ++node) {
    edges_.emplace_back();
    for (TransitionId id = 0; id < transitions_; ++id) {
      if (const auto next = fire(model, model.transitions[id], nodes_[node])) {
        edges_[node].push_back({id, add(*next, Edge{id, node})});
      }
    }
  }
}

Witness StateGraph::run_to(std::size_t node) const {
  Witness run{.end = nodes_[node]};
  for (; parents_[node]; node = parents_[node]->node) run.steps.push_back({{parents_[node]->transition}});
  std::ranges::reverse(run.steps);
  run.start = nodes_[node];
  return run;
}

std::optional<std::size_t> StateGraph::find(const StateSet& set) const {
  const auto found = std::ranges::find_if(nodes_, [&](const Configuration& node) { return contains(set, node); });
  return found == nodes_.end() ? std::nullopt : std::optional<std::size_t>(found - nodes_.begin());
}

Integer StateGraph::maximum(const Term& term) const {
  Integer largest = term.evaluate(nodes_.front().values);
  for (const Configuration& node : nodes_) largest = std::max(largest, term.evaluate(node.values));
  return largest;
}

bool StateGraph::fires(TransitionId id) const {
  return std::ranges::any_of(edges_, [&](const auto& all) { return std::ranges::count(all, id, &Edge::transition); });
}

std::vector<bool> StateGraph::can_fire_again(TransitionId id) const {
  std::vector<bool> can(nodes_.size());
  for (std::vector<bool> before; before != can;) {
    before = can;
    for (std::size_t node = nodes_.size(); node-- > 0;) {
      for (const Edge& edge : edges_[node]) can[node] = can[node] || edge.transition == id || can[edge.node];
    }
  }
  return can;
}

bool StateGraph::is_live() const {
  for (TransitionId id = 0; id < transitions_; ++id) {
    if (can_fire_again(id) != std::vector<bool>(nodes_.size(), true)) return false;
  }
  return true;
}

bool StateGraph::grows() const {
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    for (auto step = parents_[node]; step; step = parents_[step->node]) {
      if (std::ranges::equal(nodes_[node].values, nodes_[step->node].values, std::greater_equal())) return true;
    }
  }
  return false;
}

}  // namespace flatacc::testing
