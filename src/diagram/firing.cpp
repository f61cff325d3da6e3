#include "diagram/firing.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

namespace flatacc::diagram {

Firing::Firing(Forest& forest, std::vector<Event> events, std::size_t levels, Count largest)
    : forest_(forest), events_(std::move(events)), beginning_(levels), largest_(largest) {
  for (std::uint32_t event = 0; event < events_.size(); ++event) {
    const std::vector<Effect>& effects = events_[event].effects;
    if (std::ranges::any_of(effects, [](const Effect& effect) { return effect.resets || effect.added != 0; })) {
      beginning_[effects.front().level].push_back(event);
    }
  }
}

const Effect& Firing::effect_at(Progress& progress, Level level) const {
  static constexpr Effect none;
  const Effect& next = events_[progress.event].effects[progress.done];
  if (next.level != level) return none;
  ++progress.done;
  return next;
}

Count Firing::checked(std::int64_t value) const {
  if (std::abs(value) > largest_) throw Stopped(StopReason::SolverGaveUp);
  return static_cast<Count>(value);
}

Node Firing::saturate(Node node, Level level) {
  if (node <= terminal) return node;
  if (const auto known = saturated_.find(node, 0)) return *known;
  std::vector<Edge> edges;
  for (const Edge& edge : forest_.edges(node)) edges.push_back({edge.value, saturate(edge.child, level + 1)});
  return forest_.remember(saturated_, node, 0, close(edges, level));
}

/// The children are saturated already.
Node Firing::close(std::vector<Edge>& edges, Level level) {
  if (beginning_[level].empty()) return forest_.make(edges);
  // Sweeps go up and down in turn, so that a chain of steps in either direction takes one sweep.
  std::set<Count> changed;
  for (const Edge& edge : edges) changed.insert(changed.end(), edge.value);
  const auto position = [&](Count value) { return std::ranges::lower_bound(edges, value, {}, &Edge::value); };
  bool upwards = false;
  for (Count value = largest_; !changed.empty();) {
    auto next = changed.lower_bound(value);
    upwards = upwards ? next != changed.end() : next == changed.begin();
    value = changed.extract(upwards ? next : std::prev(next)).value();
    forest_.spend(4 * beginning_[level].size());
    for (const std::uint32_t event : beginning_[level]) {
      const Effect& effect = events_[event].effects.front();
      if (!effect.allows(value)) continue;
      const Node reached = fire({event, 1}, position(value)->child, level + 1, true);
      if (reached == empty) continue;
      const Count target = checked(effect.after(value));
      auto edge = position(target);
      if (edge == edges.end() || edge->value != target) {
        forest_.spend(static_cast<std::size_t>(edges.end() - edge) / 64);
        edge = edges.insert(edge, {target, empty});
      }
      const Node grown = forest_.unite(edge->child, reached);
      if (grown != edge->child) changed.insert(target);
      edge->child = grown;
    }
  }
  return forest_.make(edges);
}

Node Firing::fire(Progress progress, Node node, Level level, bool saturating) {
  if (is_over(progress)) return node;
  Memo& memo = saturating ? fired_and_saturated_ : fired_;
  if (const auto known = memo.find(node, progress.event)) return *known;
  const Effect& effect = effect_at(progress, level);
  forest_.spend(forest_.edges(node).size());
  std::vector<Edge> edges;
  for (const Edge& edge : forest_.edges(node)) {
    const Node reached = effect.allows(edge.value) ? fire(progress, edge.child, level + 1, saturating) : empty;
    if (reached == empty) continue;
    if (effect.resets && !edges.empty()) {
      edges.back().child = forest_.unite(edges.back().child, reached);
    } else {
      edges.push_back({checked(effect.after(edge.value)), reached});
    }
  }
  return forest_.remember(memo, node, progress.event, saturating ? close(edges, level) : forest_.make(edges));
}

Node Firing::extend(std::uint32_t event, Node node, Level level) {
  const std::vector<Effect>& effects = events_[event].effects;
  if (node == empty || effects.empty()) return node;
  if (const auto known = extended_.find(node, event)) return *known;
  if (level == effects.front().level) {
    return forest_.remember(extended_, node, event, forest_.unite(node, fire({event, 0}, node, level, false)));
  }
  forest_.spend(forest_.edges(node).size());
  std::vector<Edge> edges;
  for (const Edge& edge : forest_.edges(node)) edges.push_back({edge.value, extend(event, edge.child, level + 1)});
  return forest_.remember(extended_, node, event, forest_.make(edges));
}

Node Firing::predecessors(std::size_t event, Node among, Node set) {
  Memo memo;
  return fire_backwards({static_cast<std::uint32_t>(event), 0}, among, set, 0, memo);
}

Node Firing::fire_backwards(Progress progress, Node among, Node set, Level level, Memo& memo) {
  if (among == empty || set == empty) return empty;
  if (is_over(progress)) return forest_.intersect(among, set);
  if (const auto known = memo.find(among, set)) return *known;
  const Effect& effect = effect_at(progress, level);
  forest_.spend(2 * forest_.edges(among).size());
  std::vector<Edge> edges;
  for (const Edge& edge : forest_.edges(among)) {
    if (!effect.allows(edge.value)) continue;
    const Node kept = fire_backwards(progress, edge.child, forest_.child(set, effect.after(edge.value)), level + 1, memo);
    if (kept != empty) edges.push_back({edge.value, kept});
  }
  const Node result = forest_.make(edges);
  memo.insert(among, set, result);
  return result;
}

Node Firing::leading_to(Node set, Node among) {
  for (Node before = empty; set != before && set != among;) {
    before = set;
    for (std::size_t event = events_.size(); event-- > 0;) set = forest_.unite(set, predecessors(event, among, set));
  }
  return set;
}

Node Firing::enabling(std::size_t event, Node set) {
  Memo memo;
  return filter({static_cast<std::uint32_t>(event), 0}, set, 0, memo);
}

Node Firing::filter(Progress progress, Node node, Level level, Memo& memo) {
  if (node == empty || is_over(progress)) return node;
  if (const auto known = memo.find(node, 0)) return *known;
  const Effect& effect = effect_at(progress, level);
  forest_.spend(forest_.edges(node).size());
  std::vector<Edge> edges;
  for (const Edge& edge : forest_.edges(node)) {
    const Node kept = effect.allows(edge.value) ? filter(progress, edge.child, level + 1, memo) : empty;
    if (kept != empty) edges.push_back({edge.value, kept});
  }
  const Node result = forest_.make(edges);
  memo.insert(node, 0, result);
  return result;
}

}  // namespace flatacc::diagram
