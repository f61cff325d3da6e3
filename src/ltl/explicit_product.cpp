// The product of concrete configurations and an automaton, explored on the fly. A run need not have a cycle, so as the
// path of the search grows, its last stretches are also tried as loops to pump.
#include "ltl/explicit_product.hpp"

#include <algorithm>

#include "explore/state_table.hpp"
#include "ltl/fair_cycle.hpp"
#include "ltl/pumping.hpp"
#include "ltl/steering.hpp"

namespace flatacc::ltl {
namespace {

constexpr std::size_t longest_pumped_loop = 1024;
constexpr std::size_t most_loops_tried = 6;
constexpr std::size_t transitions_per_unit_of_work = 48;

/// A node is stored as its configuration followed by its phase.
class Product final : public RunGraph {
 public:
  Product(const FairSystem& system, const Automaton& automaton, Reductions& reductions, std::uint64_t seed,
          const Budget& budget)
      : system_(system),
        machine_(system.machine()),
        automaton_(automaton),
        reductions_(reductions),
        budget_(budget),
        steering_(system.model(), seed),
        table_(system.model().dimension() + 2),
        phases_(automaton.edges.size()),
        atoms_(automaton.atoms.size()),
        valuation_(automaton.atoms.size()) {}

  bool has_missed_successors() const { return has_missed_successors_; }
  bool has_symmetries() const { return !reductions_.representatives.empty(); }

  Node add(State state, Phase phase) {
    next_ = std::move(state);
    return add_next(phase);
  }

  StateView configuration(Node node) override {
    if (node != loaded_) table_.read(loaded_ = node, current_);
    return StateView(current_).first(current_.size() - 1);
  }

  Phase phase(Node node) {
    configuration(node);
    return current_.back();
  }

  void list_moves(Node node, std::vector<Move>& moves) override {
    const StateView state = configuration(node);
    const CompiledPhase& compiled = compiled_phase(phase(node));
    for (const Var atom : compiled.atoms) valuation_[atom] = atoms_[atom]->contains(state) ? 1 : 0;
    open_edges_.clear();
    for (std::size_t i = 0; i < compiled.edges.size(); ++i) {
      if (compiled.guards[i].evaluate(valuation_)) open_edges_.push_back(&compiled.edges[i]);
    }
    if (open_edges_.empty()) return;
    find_enabled(state);
    const auto add_moves = [&](TransitionId id, std::uint32_t variants) {
      for (std::uint32_t variant = 0; variant < variants; ++variant) {
        for (const Automaton::Edge* edge : open_edges_) moves.push_back({id, variant, edge->target, edge->marks});
      }
    };
    for (const TransitionId id : enabled_) add_moves(id, chooses(id) ? outcomes(state, id).size() : 1);
    if (enabled_.empty() && system_.is_deadlock(state)) add_moves(stutter, 1);
  }

  std::optional<Node> follow(Node node, const Move& move) override {
    if (fire(configuration(node), move)) return add_next(move.phase);
    has_missed_successors_ = true;
    return std::nullopt;
  }

  std::size_t bytes() const override { return table_.bytes(); }

  /// Follows paths of representatives with the real run.
  class Lift {
   public:
    Lift(Product& product, const ProductState& start)
        : product_(product), real_(start.state), back_(Symmetry::identity(product.system_.model())) {
      State representative = real_;
      product_.represent(representative, start.phase, &back_);
    }

    Configuration current() const { return to_configuration(real_); }

    void follow(std::span<const Hop> path, std::vector<Step>& steps) {
      for (const auto& [source, move] : path) {
        product_.budget_.spend();
        product_.fire(product_.configuration(source), move);
        State& next = product_.next_;
        if (move.transition != stutter) {
          steps.push_back(product_.machine_.step_to(back_.transitions[move.transition], next));
        }
        product_.represent(next, move.phase, &back_);
        for (Var x = 0; x < back_.variables.size(); ++x) real_[back_.variables[x]] = next[x];
        real_.back() = next.back();
      }
    }

   private:
    Product& product_;
    State real_;
    Symmetry back_;
  };

  /// Only without symmetries.
  Step step_of(const Hop& hop) {
    fire(configuration(hop.source), hop.move);
    return machine_.step_to(hop.move.transition, next_);
  }

 private:
  struct CompiledPhase {
    std::vector<Automaton::Edge> edges;
    std::vector<CompiledFormula> guards;
    std::vector<Var> atoms;
  };

  const CompiledPhase& compiled_phase(Phase phase) {
    if (phases_[phase]) return *phases_[phase];
    CompiledPhase compiled{automaton_.edges[phase], {}, {}};
    steering_.arrange(compiled.edges, phase);
    for (const Automaton::Edge& edge : compiled.edges) {
      budget_.spend(2);
      compiled.guards.emplace_back(edge.guard);
      for (const Var atom : edge.guard.variables()) {
        if (std::ranges::count(compiled.atoms, atom) == 0) compiled.atoms.push_back(atom);
        if (!atoms_[atom]) atoms_[atom].emplace(automaton_.atoms[atom]);
      }
    }
    return phases_[phase].emplace(std::move(compiled));
  }

  bool chooses(TransitionId id) const {
    return system_.has_choices() && !system_.model().transitions[id].choices.empty();
  }

  std::vector<State> outcomes(StateView state, TransitionId id) const {
    std::vector<State> found;
    budget_.spend(10);
    machine_.for_each_successor(state, [&](TransitionId fired, StateView target) {
      if (fired == id) found.emplace_back(target.begin(), target.end());
    });
    return found;
  }

  void find_enabled(StateView state) {
    const std::span<const TransitionId> leaving = machine_.leaving(location_of(state));
    if (leaving.size() >= transitions_per_unit_of_work) budget_.spend(leaving.size() / transitions_per_unit_of_work);
    enabled_.clear();
    for (const TransitionId id : leaving) {
      if (chooses(id)) has_missed_successors_ = true;
      if (chooses(id) ? !outcomes(state, id).empty() : machine_.is_enabled(id, state)) enabled_.push_back(id);
    }
    if (reductions_.ample_sets) reductions_.ample_sets->reduce(state, enabled_);
    steering_.arrange(enabled_);
  }

  /// Into `next_`. Fails if a value grows too large.
  bool fire(StateView state, const Move& move) {
    if (move.transition == stutter) {
      next_.assign(state.begin(), state.end());
    } else if (chooses(move.transition)) {
      next_ = outcomes(state, move.transition)[move.variant];
    } else {
      return machine_.fire(move.transition, state, next_) == Machine::Outcome::Fired;
    }
    return true;
  }

  void represent(State& state, Phase phase, Symmetry* back) const {
    if (has_symmetries()) reductions_.representatives[phase]->reduce(state, back);
  }

  Node add_next(Phase phase) {
    represent(next_, phase, nullptr);
    next_.push_back(static_cast<Count>(phase));
    return table_.insert(next_).first;
  }

  const FairSystem& system_;
  const Machine& machine_;
  const Automaton& automaton_;
  Reductions& reductions_;
  const Budget& budget_;
  Steering steering_;
  StateTable table_;
  std::vector<std::optional<CompiledPhase>> phases_;
  std::vector<std::optional<CompiledSet>> atoms_;
  bool has_missed_successors_ = false;
  Node loaded_ = ~Node{0};
  State current_, next_, valuation_;
  std::vector<const Automaton::Edge*> open_edges_;
  std::vector<TransitionId> enabled_;
};

/// A lasso whose loop is the last stretch of the path, and can be pumped.
std::optional<Cycle> pumped_cycle(const FairSystem& system, const Automaton& automaton, Product& product,
                                  const Path& path, Node end, const Budget& budget) {
  const Phase phase = product.phase(end);
  const StateView view = product.configuration(end);
  const State last(view.begin(), view.end());
  const auto has_grown_from = [&](StateView first) {
    for (Var x = 0; x + 1 < first.size(); ++x) {
      if (last[x] < first[x] && system.model().variables[x].is_natural()) return false;
    }
    return location_of(first) == location_of(last);
  };
  Tally tally;
  std::size_t tries = 0;
  for (std::size_t length = 1; length <= std::min(path.size(), longest_pumped_loop); ++length) {
    const auto first = path.end() - static_cast<std::ptrdiff_t>(length);
    if (first->move.transition == stutter || tries == most_loops_tried) break;
    const StateView state = product.configuration(first->source);
    if (length == 1) tally = system.tally(state);
    tally.add(system.tally(state));
    system.count(first->move.transition, first->move.marks, tally);
    if (tally.marks != automaton.all_marks || !tally.serves(tally) || !has_grown_from(state)) continue;
    if (product.phase(first->source) != phase) continue;
    ++tries;
    const Configuration start = to_configuration(state);
    std::vector<Step> word;
    for (auto hop = first; hop != path.end(); ++hop) word.push_back(product.step_of(*hop));
    if (can_be_pumped(system, automaton.atoms, start, word, budget)) {
      return Cycle{{path.begin(), first}, {first, path.end()}};
    }
  }
  return std::nullopt;
}

}  // namespace

ProductOutcome search_product(const FairSystem& system, const Automaton& automaton,
                              std::span<const ProductState> starts, Reductions& reductions, std::uint64_t seed,
                              std::size_t most_edges, const Budget& budget) {
  Product product(system, automaton, reductions, seed, budget);
  std::vector<Node> nodes;
  for (const auto& [state, phase] : starts) nodes.push_back(product.add(state, phase));
  std::optional<Cycle> pumped;
  CycleSearch search{automaton.all_marks, most_edges, {}};
  if (!product.has_symmetries()) {
    search.on_longer_path = [&](const Path& path, Node end) {
      return (pumped = pumped_cycle(system, automaton, product, path, end, budget)).has_value();
    };
  }
  const CycleOutcome found = find_fair_cycle(system, product, nodes, search, budget);
  ProductOutcome outcome{.is_exhaustive = found.is_exhaustive && !product.has_missed_successors(),
                         .is_final = found.is_exhaustive,
                         .states = found.nodes,
                         .edges = found.edges};
  const std::optional<Cycle>& cycle = pumped ? pumped : found.cycle;
  if (!cycle) return outcome;

  outcome.start = std::ranges::find(nodes, cycle->start()) - nodes.begin();
  Product::Lift lift(product, starts[outcome.start]);
  Lasso& lasso = outcome.lasso.emplace();
  lasso.stem.start = lift.current();
  lift.follow(cycle->stem, lasso.stem.steps);
  lasso.stem.end = lift.current();
  // One round of a cycle of representatives may end in a configuration that is only symmetric to its start.
  do {
    lift.follow(cycle->loop, lasso.loop);
  } while (!pumped && lift.current() != lasso.stem.end);
  return outcome;
}

}  // namespace flatacc::ltl
