#include "engines/ltl/cell_graph.hpp"

#include <utility>

#include "base/components.hpp"
#include "model/semantics.hpp"

namespace flatacc::ltl {

CellGraph::CellGraph(const FairSystem& system, const Automaton& automaton, const StateSet& starts,
                     InvariantSolver& solver)
    : system_(system), model_(system.model()), automaton_(automaton), starts_(starts), solver_(solver) {
  for (const AutomatonState buchi_state : automaton.initial) {
    for (Location location = 0; location < starts.size(); ++location) {
      if (starts[location].is_false()) continue;
      for (const CellId id : cells_at(buchi_state, location)) cells_[id].is_start = meets_starts(cells_[id]);
    }
  }
  std::set<CellId> met;
  std::vector<CellId> pending;
  for (CellId id = 0; id < cells_.size(); ++id) {
    if (cells_[id].is_start && met.insert(id).second) pending.push_back(id);
  }
  while (!pending.empty()) {
    const CellId id = pending.back();
    pending.pop_back();
    const std::size_t known = links_.size();
    link_successors(id);
    for (std::size_t i = known; i < links_.size(); ++i) {
      if (met.insert(links_[i].arc.target).second) pending.push_back(links_[i].arc.target);
    }
  }
}

bool CellGraph::meets(const Cell& cell, const Formula& formula) {
  return solver_.find_point(cell.location, cell.condition && formula).has_value();
}

bool CellGraph::split(const Component& component, const StateSet& predicate) {
  std::map<CellId, CellId> twins;
  for (const CellId id : component.cells) {
    Cell& cell = cells_[id];
    const Formula& inside = predicate[cell.location];
    if (!cell.decided.insert(inside).second || !meets(cell, inside) || !meets(cell, !inside)) continue;
    cell.is_split = true;
    Cell twin = cell;
    cell.condition = cell.condition && inside;
    twin.condition = twin.condition && !inside;
    for (Cell* half : {&cell, &twin}) half->is_start = half->is_start && meets_starts(*half);
    twins[id] = cells_.size();
    cells_.push_back(std::move(twin));
  }
  if (twins.empty()) return false;
  const auto halves = [&](CellId id) { return twins.contains(id) ? std::vector{id, twins[id]} : std::vector{id}; };
  for (Link& old : std::exchange(links_, {})) {
    const Arc& arc = old.arc;
    if (!twins.contains(arc.source) && !twins.contains(arc.target)) {
      links_.push_back(std::move(old));
      continue;
    }
    for (const CellId source : halves(arc.source)) {
      for (const CellId target : halves(arc.target)) link(source, target, arc.transition, old.may_recur, arc.sample);
    }
  }
  return true;
}

std::vector<CellGraph::Component> CellGraph::recurrent_components() {
  drop_unreachable();
  Successors graph(cells_.size());
  for (const auto& [arc, may_recur] : links_) {
    if (may_recur) graph[arc.source].push_back(arc.target);
  }
  const std::vector<std::uint32_t> number = strong_components(graph);
  rank_by_component(number);
  std::vector<Component> found(cells_.size());
  for (std::size_t i = 0; i < links_.size(); ++i) {
    auto& [arc, may_recur] = links_[i];
    may_recur = may_recur && number[arc.source] == number[arc.target];
    if (!may_recur) continue;
    found[number[arc.source]].cells.insert(arc.source);
    found[number[arc.source]].links.push_back(i);
  }
  std::erase_if(found, [](const Component& component) { return component.links.empty(); });
  return found;
}

void CellGraph::rank_by_component(const std::vector<std::uint32_t>& number) {
  Successors both_ways(cells_.size());
  for (const auto& [arc, may_recur] : links_) {
    if (!may_recur) continue;
    both_ways[arc.source].push_back(arc.target);
    both_ways[arc.target].push_back(arc.source);
  }
  const std::vector<std::uint32_t> former = strong_components(both_ways);
  std::vector<bool> has_fallen_apart(cells_.size());
  for (const auto& [arc, may_recur] : links_) {
    if (may_recur && number[arc.source] != number[arc.target]) has_fallen_apart[former[arc.source]] = true;
  }
  for (CellId id = 0; id < cells_.size(); ++id) {
    if (has_fallen_apart[former[id]]) give_reason(id, {.rank = std::int64_t{number[id]}});
  }
}

std::vector<bool> CellGraph::reachable_cells() const {
  std::vector<bool> starts;
  for (const Cell& cell : cells_) starts.push_back(cell.is_start);
  return spread(std::move(starts), true);
}

std::vector<bool> CellGraph::live_cells() const {
  std::vector<bool> recurrent(cells_.size());
  for (const auto& [arc, may_recur] : links_) {
    if (may_recur) recurrent[arc.source] = true;
  }
  return spread(std::move(recurrent), false);
}

const std::vector<CellId>& CellGraph::cells_at(AutomatonState buchi_state, Location location) {
  const auto [entry, is_new] = first_cells_.try_emplace({buchi_state, location});
  for (std::size_t i = 0; is_new && i < automaton_.edges[buchi_state].size(); ++i) {
    Cell cell{buchi_state, i, location,
              meaning(automaton_, automaton_.edges[buchi_state][i].guard, starts_.size())[location]};
    if (!meets(cell, Formula::constant(true))) continue;
    entry->second.push_back(cells_.size());
    cells_.push_back(std::move(cell));
  }
  return entry->second;
}

void CellGraph::link_successors(CellId source) {
  const AutomatonState next = edge_of(cells_[source]).target;
  const Location location = cells_[source].location;
  // Where tokens abound, one point enables every step, and saves a question for each.
  std::vector<Formula> guards = {cells_[source].condition};
  for (const TransitionId id : system_.machine().leaving(location)) {
    if (model_.transitions[id].choices.empty()) guards.push_back(step_condition(model_, model_.transitions[id]));
  }
  solver_.find_point(location, all_of(std::move(guards)));
  for (const CellId target : cells_at(next, location)) link(source, target, stutter, true, {});
  for (const TransitionId id : system_.machine().leaving(location)) {
    for (const CellId target : cells_at(next, model_.transitions[id].to)) link(source, target, id, true, {});
  }
}

Formula CellGraph::before(TransitionId id, const Formula& after) const {
  return id == stutter ? after : after.substitute(step_effect(model_, model_.transitions[id]));
}

void CellGraph::link(CellId source, CellId target, TransitionId id, bool may_recur, const Point& guess) {
  solver_.budget().spend(5);
  const Location location = cells_[source].location;
  const Formula step = id == stutter ? system_.deadlocks()[location] : step_condition(model_, model_.transitions[id]);
  const Formula condition = all_of({cells_[source].condition, step, before(id, cells_[target].condition)});
  std::optional<Point> sample = guess;
  if (guess.empty() || !condition.evaluate(guess)) sample = solver_.find_point(location, condition);
  if (sample) links_.push_back({{source, target, id, location, condition, std::move(*sample)}, may_recur});
}

std::vector<bool> CellGraph::spread(std::vector<bool> marked, bool forwards) const {
  Successors graph(cells_.size());
  for (const auto& [arc, may_recur] : links_) {
    graph[forwards ? arc.source : arc.target].push_back(forwards ? arc.target : arc.source);
  }
  std::vector<CellId> pending;
  for (CellId id = 0; id < cells_.size(); ++id) {
    if (marked[id]) pending.push_back(id);
  }
  for (std::size_t i = 0; i < pending.size(); ++i) {
    for (const CellId next : graph[pending[i]]) {
      if (!marked[next]) pending.push_back(next);
      marked[next] = true;
    }
  }
  return marked;
}

void CellGraph::drop_unreachable() {
  solver_.budget().spend(1 + links_.size() / 4);
  const std::vector<bool> reached = reachable_cells();
  std::erase_if(links_, [&](const Link& link) { return !reached[link.arc.source]; });
}

}  // namespace flatacc::ltl
