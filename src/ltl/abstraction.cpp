// A cell holds the configurations at which the automaton takes one edge, and an arc says that a transition can lead
// from one cell to another. Every run is a path of arcs, but a cycle of arcs need not be a run. Arcs are struck from
// the cycles while some reason is found that no fair accepted run takes them for ever: their component lacks a mark, it
// cannot be fair, or a ranking function falls along them. Where no reason is found, the cells are split by a predicate.
#include "ltl/abstraction.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "model/semantics.hpp"

namespace flatacc::ltl {
namespace {

using CellId = std::uint32_t;

class Abstraction {
 public:
  Abstraction(const FairSystem& system, const Automaton& automaton, const StateSet& starts, InvariantSolver& solver)
      : system_(system), model_(system.model()), automaton_(automaton), starts_(starts), solver_(solver) {
    for (const Phase phase : automaton.initial) {
      for (Location location = 0; location < starts.size(); ++location) {
        if (starts[location].is_false()) continue;
        for (const CellId id : cells_at(phase, location)) cells_[id].is_start = meets_starts(cells_[id]);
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

  Refutation run(std::size_t most_splits) {
    const std::size_t most_cells = cells_.size() + most_splits;
    for (bool changed = true; changed;) {
      drop_unreachable();
      changed = false;
      for (const Component& component : recurrent_components()) {
        if (is_stuck(component)) continue;
        changed = true;
        if (strike_unaccepted(component)) continue;
        if (strike_unfair(component)) break;
        if (strike_ranked(component)) continue;
        if (cells_.size() < most_cells && refine(component)) break;
        for (const CellId id : component.cells) cells_[id].is_stuck = true;
      }
    }
    const std::vector<bool> live = live_cells();
    return {std::ranges::count(live, true) == 0, pruned(live), std::move(rankings_)};
  }

 private:
  struct Cell {
    Phase phase;
    std::size_t edge;
    Location location;
    Formula condition;
    bool is_start = false;
    bool is_split = false;
    bool is_stuck = false;
    std::unordered_set<Formula> decided;  ///< predicates that are the same throughout it
  };
  struct Link {
    Arc arc;
    bool may_recur;
  };
  /// A split renumbers the links, so it ends the use of all components.
  struct Component {
    std::set<CellId> cells;
    std::vector<std::size_t> links;
  };

  const Automaton::Edge& edge_of(const Cell& cell) const { return automaton_.edges[cell.phase][cell.edge]; }
  bool meets(const Cell& cell, const Formula& formula) {
    return solver_.find_point(cell.location, cell.condition && formula).has_value();
  }
  bool meets_starts(const Cell& cell) { return meets(cell, starts_[cell.location]); }
  bool is_stuck(const Component& component) const { return cells_[*component.cells.begin()].is_stuck; }

  const std::vector<CellId>& cells_at(Phase phase, Location location) {
    const auto [entry, is_new] = first_cells_.try_emplace({phase, location});
    for (std::size_t i = 0; is_new && i < automaton_.edges[phase].size(); ++i) {
      Cell cell{phase, i, location, meaning(automaton_, automaton_.edges[phase][i].guard, starts_.size())[location]};
      if (!meets(cell, Formula::constant(true))) continue;
      entry->second.push_back(cells_.size());
      cells_.push_back(std::move(cell));
    }
    return entry->second;
  }

  void link_successors(CellId source) {
    const Phase next = edge_of(cells_[source]).target;
    const Location location = cells_[source].location;
    for (const CellId target : cells_at(next, location)) link(source, target, stutter, true, {});
    for (const TransitionId id : system_.machine().leaving(location)) {
      for (const CellId target : cells_at(next, model_.transitions[id].to)) link(source, target, id, true, {});
    }
  }

  Formula before(TransitionId id, const Formula& after) const {
    return id == stutter ? after : after.substitute(step_effect(model_, model_.transitions[id]));
  }

  /// Adds an arc if it has a step. `guess` is empty, or a point of the invariant that may be one.
  void link(CellId source, CellId target, TransitionId id, bool may_recur, const Point& guess) {
    solver_.budget().spend(5);
    const Location location = cells_[source].location;
    const Formula step = id == stutter ? system_.deadlocks()[location] : step_condition(model_, model_.transitions[id]);
    const Formula condition = all_of({cells_[source].condition, step, before(id, cells_[target].condition)});
    std::optional<Point> sample = guess;
    if (guess.empty() || !condition.evaluate(guess)) sample = solver_.find_point(location, condition);
    if (sample) links_.push_back({{source, target, id, location, condition, std::move(*sample)}, may_recur});
  }

  /// The cells that can be reached from the marked ones, forwards or backwards.
  std::vector<bool> spread(std::vector<bool> marked, bool forwards) const {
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

  void drop_unreachable() {
    solver_.budget().spend(1 + links_.size() / 4);
    std::vector<bool> starts;
    for (const Cell& cell : cells_) starts.push_back(cell.is_start);
    const std::vector<bool> reached = spread(std::move(starts), true);
    std::erase_if(links_, [&](const Link& link) { return !reached[link.arc.source]; });
  }

  std::vector<bool> live_cells() const {
    std::vector<bool> recurrent(cells_.size());
    for (const auto& [arc, may_recur] : links_) {
      if (may_recur) recurrent[arc.source] = true;
    }
    return spread(std::move(recurrent), false);
  }

  std::vector<Component> recurrent_components() {
    Successors graph(cells_.size());
    for (const auto& [arc, may_recur] : links_) {
      if (may_recur) graph[arc.source].push_back(arc.target);
    }
    const std::vector<std::uint32_t> number = components(graph);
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

  void strike(const Component& component) {
    for (const std::size_t i : component.links) links_[i].may_recur = false;
  }

  bool strike_unaccepted(const Component& component) {
    Marks marks = 0;
    for (const CellId id : component.cells) marks |= edge_of(cells_[id]).marks;
    if (marks != automaton_.all_marks) strike(component);
    return marks != automaton_.all_marks;
  }

  /// The constraints none of whose transitions occur in the component.
  std::vector<std::size_t> starved(const Component& component) const {
    std::set<TransitionId> fired;
    for (const std::size_t i : component.links) fired.insert(links_[i].arc.transition);
    std::vector<std::size_t> constraints;
    for (std::size_t i = 0; i < system_.fairness().size(); ++i) {
      const auto is_fired = [&](TransitionId id) { return fired.contains(id); };
      if (std::ranges::none_of(system_.fairness()[i].group, is_fired)) constraints.push_back(i);
    }
    return constraints;
  }

  bool strike_unfair(const Component& component) {
    for (const std::size_t constraint : starved(component)) {
      const StateSet& obliged = system_.obliged()[constraint];
      const Fairness::Kind kind = system_.fairness()[constraint].kind;
      const auto is_obliged = [&](CellId id) { return !meets(cells_[id], !obliged[cells_[id].location]); };
      if (kind == Fairness::Kind::Unconditional || std::ranges::all_of(component.cells, is_obliged)) {
        strike(component);
        return true;
      }
      if (kind == Fairness::Kind::Weak) continue;
      if (split(component, obliged)) return true;
      const auto barred = std::ranges::find_if(component.cells, is_obliged);
      if (barred == component.cells.end()) continue;
      for (const std::size_t i : component.links) {
        if (links_[i].arc.source == *barred) links_[i].may_recur = false;
      }
      return true;
    }
    return false;
  }

  bool strike_ranked(const Component& component) {
    std::vector<const Arc*> arcs;
    for (const std::size_t i : component.links) arcs.push_back(&links_[i].arc);
    std::optional<RankedArcs> ranked = find_ranking(arcs, solver_);
    if (!ranked) return false;
    for (const std::size_t i : ranked->finite) links_[component.links[i]].may_recur = false;
    rankings_.push_back(std::move(ranked->ranking));
    return true;
  }

  /// Splits by the first of these that tells something: obligations, what the steps test, what they lead to.
  bool refine(const Component& component) {
    for (const std::size_t constraint : starved(component)) {
      if (split(component, system_.obliged()[constraint])) return true;
    }
    std::vector<Formula> predicates;
    std::unordered_set<Formula> listed;
    const auto list = [&](const Formula& node) {
      if (!node.is_atom() || node.variables().back() >= model_.dimension() || !listed.insert(node).second) return;
      predicates.push_back(node);
      if (node.kind() == Formula::Kind::Zero) predicates.push_back(at_least(node.term(), 0));
    };
    for (const std::size_t i : component.links) {
      const TransitionId id = links_[i].arc.transition;
      if (id != stutter) step_condition(model_, model_.transitions[id]).for_each_node(list);
    }
    for (const std::size_t i : component.links) links_[i].arc.condition.for_each_node(list);
    solver_.budget().spend(10 * component.links.size());
    return std::ranges::any_of(predicates, [&](const Formula& p) { return split(component, everywhere(model_, p)); });
  }

  /// Returns whether any cell had configurations on both sides.
  bool split(const Component& component, const StateSet& predicate) {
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

  Automaton pruned(const std::vector<bool>& live) const {
    std::map<std::pair<Phase, std::size_t>, std::vector<const Cell*>> kept;
    for (CellId id = 0; id < cells_.size(); ++id) {
      if (live[id]) kept[{cells_[id].phase, cells_[id].edge}].push_back(&cells_[id]);
    }
    Automaton rest = automaton_;
    for (std::vector<Automaton::Edge>& edges : rest.edges) edges.clear();
    for (const auto& [place, cells] : kept) {
      Automaton::Edge& edge = rest.edges[place.first].emplace_back(edge_of(*cells.front()));
      if (std::ranges::none_of(cells, &Cell::is_split)) continue;
      StateSet useful(starts_.size());
      for (const Cell* cell : cells) useful[cell->location] = useful[cell->location] || cell->condition;
      edge.guard = edge.guard && add_atom(rest, std::move(useful));
    }
    return rest;
  }

  const FairSystem& system_;
  const Model& model_;
  const Automaton& automaton_;
  const StateSet& starts_;
  InvariantSolver& solver_;
  std::vector<Cell> cells_;
  std::map<std::pair<Phase, Location>, std::vector<CellId>> first_cells_;
  std::vector<Link> links_;
  std::vector<Ranking> rankings_;
};

}  // namespace

Refutation refute(const FairSystem& system, const Automaton& automaton, const StateSet& starts, std::size_t most_splits,
                  InvariantSolver& solver) {
  return Abstraction(system, automaton, starts, solver).run(most_splits);
}

}  // namespace flatacc::ltl
