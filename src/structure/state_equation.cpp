#include "structure/state_equation.hpp"

#include <algorithm>
#include <map>

#include "structure/flow.hpp"

namespace flatacc {
namespace {

bool is_pinned(const NetGuard& guard, Place place) {
  return std::ranges::find(guard.limits, Arc{place, weight_at(guard.needs, place)}) != guard.limits.end();
}

bool is_fixed(const TokenRange& range) {
  return range.least == range.most;
}

}  // namespace

std::vector<Arcs> effects_of(const NetTransition& transition) {
  Arcs least = transition.shift;
  std::map<Place, Arcs> per_token;
  std::vector<Place> unknown = transition.scrambled;
  for (const auto& [place, value] : transition.transfers) {
    Tokens change = value.constant - weight_at(transition.guard.needs, place);
    per_token[place].push_back({place, -1});
    for (const auto& [source, weight] : value.weights) {
      change += weight * weight_at(transition.guard.needs, source);
      per_token[source].push_back({place, weight});
    }
    if (std::abs(change) <= largest_weight) {
      least.push_back({place, change});
    } else {
      unknown.push_back(place);
    }
  }
  std::vector<Arcs> effects = {normalised(std::move(least))};
  for (auto& [source, effect] : per_token) {
    if (!is_pinned(transition.guard, source)) effects.push_back(normalised(std::move(effect)));
  }
  for (const Place place : unknown) {
    effects.push_back({{place, 1}});
    effects.push_back({{place, -1}});
  }
  return effects;
}

std::vector<Arcs> all_effects(const Net& net, std::span<const TransitionId> transitions) {
  std::vector<Arcs> effects;
  for (const TransitionId id : transitions) {
    for (Arcs& effect : effects_of(net.transitions[id])) {
      if (!effect.empty()) effects.push_back(std::move(effect));
    }
  }
  std::ranges::sort(effects);
  effects.erase(std::ranges::unique(effects).begin(), effects.end());
  return effects;
}

StateEquation::StateEquation(const Net& net, const StateSet& initial, std::span<const TransitionId> possible)
    : net_(net), possible_(possible.begin(), possible.end()) {
  std::vector<Formula> parts;
  std::vector<std::vector<Monomial>> changes(net.places());
  auto spare = static_cast<Var>(dimension());
  for (const TransitionId id : possible) {
    const std::vector<Arcs> effects = effects_of(net.transitions[id]);
    for (std::size_t i = 0; i < effects.size(); ++i) {
      const Var multiple = i == 0 ? firings(id) : spare++;
      parts.push_back(at_least(Term::variable(multiple), 0));
      if (i > 0) parts.push_back(implies(greater(Term::variable(multiple), 0), some_fires({id})));
      for (const auto& [place, weight] : effects[i]) changes[place].push_back({multiple, weight});
    }
  }
  Substitution at_start;
  for (Place place = 0; place < net.places(); ++place) {
    const TokenRange& range = net.initial[place];
    const Term first = is_fixed(range) ? Term(range.least) : Term::variable(start(place));
    parts.push_back(equal(Term::variable(place), first + Term(std::move(changes[place]), 0)));
    at_start.emplace(place, first);
  }
  const Formula naturals = net_domain(net);
  parts.push_back(naturals);
  parts.push_back((naturals && over_places(net, initial)).substitute(at_start));
  formula_ = all_of(std::move(parts));
}

Point StateEquation::start_of(const Point& solution) const {
  Point marking;
  for (Place place = 0; place < net_.places(); ++place) {
    marking.push_back(is_fixed(net_.initial[place]) ? net_.initial[place].least : solution[start(place)]);
  }
  return marking;
}

std::optional<Formula> StateEquation::find_order_violation(const Point& solution) const {
  std::vector<TransitionId> fired;
  for (const TransitionId id : possible_) {
    if (solution[firings(id)] > 0) fired.push_back(id);
  }
  if (std::optional<Formula> fact = nothing_fires_first(fired)) return fact;
  return nothing_fires_last(fired, solution);
}

// Take some places, and the transitions that need more of one than it starts with. Before any of those fires,
// another transition must raise one of the places.
std::optional<Formula> StateEquation::nothing_fires_first(std::span<const TransitionId> fired) const {
  const Flow flow = flow_of(net_, fired);
  if (flow.possible.size() == fired.size()) return std::nullopt;
  const auto exceeds_start = [&](const Arc& need) { return need.weight > net_.initial[need.place].most; };
  std::vector<bool> starved(net_.places());
  for (const TransitionId id : fired) {
    for (const Arc& need : net_.transitions[id].guard.needs) {
      if (exceeds_start(need) && flow.cost[need.place] == Flow::never) starved[need.place] = true;
    }
  }
  std::vector<TransitionId> waiting;
  std::vector<TransitionId> feeding;
  for (const TransitionId id : possible_) {
    const NetTransition& transition = net_.transitions[id];
    if (std::ranges::any_of(transition.guard.needs,
                            [&](const Arc& need) { return starved[need.place] && exceeds_start(need); })) {
      waiting.push_back(id);
    } else if (std::ranges::any_of(transition.raised(), [&](Place place) { return starved[place]; })) {
      feeding.push_back(id);
    }
  }
  return implies(some_fires(waiting), some_fires(feeding));
}

// Once a transition has left a token on some places, they are empty at the end only if another one has drained them.
std::optional<Formula> StateEquation::nothing_fires_last(std::span<const TransitionId> fired,
                                                         const Point& solution) const {
  std::vector<bool> trap(net_.places());
  for (const TransitionId id : fired) {
    for (const Place place : marked_after(net_.transitions[id])) trap[place] = solution[place] == 0;
  }
  trap = largest_trap(net_, fired, std::move(trap));
  Arcs places;
  for (Place place = 0; place < trap.size(); ++place) {
    if (trap[place]) places.push_back({place, 1});
  }
  if (places.empty()) return std::nullopt;
  const auto in_trap = [&](Place place) -> bool { return trap[place]; };
  std::vector<TransitionId> filling;
  std::vector<TransitionId> draining;
  for (const TransitionId id : possible_) {
    if (std::ranges::any_of(marked_after(net_.transitions[id]), in_trap)) {
      filling.push_back(id);
    } else if (std::ranges::any_of(net_.transitions[id].lowered(), in_trap)) {
      draining.push_back(id);
    }
  }
  return implies(some_fires(filling), some_fires(draining) || greater(weighted_sum(places), 0));
}

Formula StateEquation::some_fires(const std::vector<TransitionId>& group) const {
  std::vector<Monomial> total;
  for (const TransitionId id : group) total.push_back({firings(id), 1});
  return greater(Term(std::move(total), 0), 0);
}

}  // namespace flatacc
