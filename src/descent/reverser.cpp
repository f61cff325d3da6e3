#include "descent/reverser.hpp"

#include <algorithm>
#include <limits>

namespace flatacc::descent {
namespace {

/// Where a loop, taken back to its limit, leaves the candidate, it may stop this many rounds short.
constexpr std::int64_t most_rounds_short = 2;

}  // namespace

Reverser::Reverser(const Machine& machine, const Candidate& candidate)
    : machine_(machine),
      model_(machine.model()),
      candidate_(candidate),
      entering_(model_.locations.size()),
      known_(model_.locations.size()),
      rules_(model_.transitions.size()) {
  for (TransitionId id = 0; id < rules_.size(); ++id) entering_[model_.transitions[id].to].push_back(id);
}

bool Reverser::for_each_predecessor(StateView state, std::size_t breadth, const Visit& visit) {
  follow_candidate();
  bool is_complete = true;
  for (const TransitionId id : entering_[location_of(state)]) {
    if (const std::optional<Inverse>& inverse = rule(id).inverse) {
      is_complete &= inverse->for_each_source(state, breadth, [&](StateView before) {
        if (candidate_.contains(before)) visit(id, 1, before);
      });
    } else {
      visit_shifts(id, state, visit);
    }
  }
  return is_complete;
}

Work Reverser::work_per_state(StateView state) const {
  return 2 + (entering_[location_of(state)].size() + state.size()) / 8;
}

Retreat Reverser::generalise(StateView start, const Path& path) {
  follow_candidate();
  Retreat retreat{{}, to_configuration(start)};
  StateView after = start;
  for (const Hop& hop : path) {
    const Rule& taken = rule(hop.transition);
    Move move{hop.transition};
    if (taken.inverse) {
      move = taken.inverse->generalise(hop.before, after);
    } else if (hop.times == 1) {
      for (const auto& [x, amount] : taken.change.summands) move.before.emplace(x, Term::variable(x) - amount);
    } else if (const Limit* limit = tightest(taken, after)) {
      move.times = floor_div(limit->slack, limit->rate) - (limit->rounds(after) - hop.times);
    } else {
      move.times = Term(hop.times);
    }
    retreat.moves.push_back(std::move(move));
    after = hop.before;
  }
  return retreat;
}

void Reverser::follow_candidate() {
  if (std::exchange(version_, candidate_.version()) == candidate_.version()) return;
  for (Location location = 0; location < known_.size(); ++location) {
    std::vector<Formula> atoms = conjuncts(candidate_.set()[location]);
    std::erase_if(atoms, [](const Formula& part) { return !part.is_atom() || !part.term().is_linear(); });
    if (atoms == known_[location]) continue;
    known_[location] = std::move(atoms);
    for (const TransitionId id : machine_.leaving(location)) rules_[id].reset();
  }
}

const Reverser::Rule& Reverser::rule(TransitionId id) {
  if (rules_[id]) return *rules_[id];
  Rule& made = rules_[id].emplace();
  const Transition& transition = model_.transitions[id];
  const std::optional<std::vector<Monomial>> change = displacement(transition);
  if (std::optional<SmallTerm> small = change ? SmallTerm::from(Term(*change, 0)) : std::nullopt) {
    made.change = std::move(*small);
    made.limits = limits_of(transition, *change);
  } else {
    made.inverse.emplace(model_, id, known_[transition.from]);
  }
  return made;
}

std::vector<Reverser::Limit> Reverser::limits_of(const Transition& transition,
                                                 const std::vector<Monomial>& change) const {
  if (transition.from != transition.to || !is_repeatable(model_, transition)) return {};
  std::vector<Formula> atoms = conjuncts(transition.guard);
  for (const auto& [x, amount] : change) {
    if (model_.variables[x].is_natural()) atoms.push_back(at_least(Term::variable(x), 0));
  }
  atoms.insert(atoms.end(), known_[transition.from].begin(), known_[transition.from].end());
  std::vector<Limit> limits;
  for (const Formula& atom : atoms) {
    Integer rate = 0;
    for (const auto& [x, amount] : change) rate += amount * atom.term().coefficient(x);
    if (rate.sign() <= 0 || !rate.to_int64()) continue;
    if (auto fast = SmallTerm::from(atom.term())) limits.push_back({atom.term(), std::move(*fast), *rate.to_int64()});
  }
  return limits;
}

const Reverser::Limit* Reverser::tightest(const Rule& rule, StateView state) {
  const auto found = std::ranges::min_element(rule.limits, {}, [&](const Limit& one) { return one.rounds(state); });
  return found == rule.limits.end() ? nullptr : &*found;
}

bool Reverser::shift_back(TransitionId id, StateView state, std::int64_t rounds) {
  const auto& change = rules_[id]->change.summands;
  for (const auto& [x, amount] : change) {
    const std::int64_t value = state[x] - rounds * amount;
    if (value != static_cast<Count>(value) || (value < 0 && model_.variables[x].is_natural())) return false;
  }
  before_.assign(state.begin(), state.end());
  for (const auto& [x, amount] : change) before_[x] = static_cast<Count>(state[x] - rounds * amount);
  before_.back() = static_cast<Count>(model_.transitions[id].from);
  return machine_.is_enabled(id, before_);
}

void Reverser::visit_shifts(TransitionId id, StateView state, const Visit& visit) {
  if (!shift_back(id, state, 1) || !candidate_.contains(before_)) return;
  visit(id, 1, before_);
  const Limit* limit = tightest(*rules_[id], state);
  const std::int64_t most = limit == nullptr ? 0 : limit->rounds(state);
  if (most > std::numeric_limits<Count>::max()) return;
  for (std::int64_t rounds = most; rounds >= std::max<std::int64_t>(2, most - most_rounds_short); --rounds) {
    if (shift_back(id, state, rounds) && candidate_.contains(before_)) {
      return visit(id, static_cast<Count>(rounds), before_);
    }
  }
}

}  // namespace flatacc::descent
