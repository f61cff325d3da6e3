#include "net/flow.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace flatacc::inline net {
namespace {

Formula stays_empty(const Net& net, const Flow& flow) {
  Arcs empty;
  for (Place place = 0; place < net.places(); ++place) {
    if (flow.cost[place] == Flow::never && net.is_natural[place] && net.initial[place].most == 0) {
      empty.push_back({place, 1});
    }
  }
  return at_most(weighted_sum(empty), 0);
}

}  // namespace

Flow flow_of(const Net& net) {
  std::vector<TransitionId> all(net.transitions.size());
  std::iota(all.begin(), all.end(), 0);
  return flow_of(net, all);
}

Flow flow_of(const Net& net, std::span<const TransitionId> allowed) {
  Flow flow{{}, std::vector<Tokens>(net.places(), Flow::never)};
  std::vector<std::vector<TransitionId>> waiting(net.places());
  std::vector<std::size_t> missing(net.transitions.size());
  std::vector<Tokens> cost(net.transitions.size(), 1);
  using Entry = std::pair<Tokens, TransitionId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
  for (const TransitionId id : allowed) {
    for (const auto& [place, need] : net.transitions[id].guard.needs) {
      if (need <= net.initial[place].most) continue;
      waiting[place].push_back(id);
      ++missing[id];
    }
    if (missing[id] == 0) ready.emplace(1, id);
  }
  while (!ready.empty()) {
    const auto [steps, id] = ready.top();
    ready.pop();
    flow.possible.push_back(id);
    for (const Place place : net.transitions[id].raised()) {
      if (flow.cost[place] != Flow::never) continue;
      flow.cost[place] = steps;
      for (const TransitionId next : waiting[place]) {
        cost[next] = std::max(cost[next], steps + 1);
        if (--missing[next] == 0) ready.emplace(cost[next], next);
      }
    }
  }
  std::ranges::sort(flow.possible);
  return flow;
}

Formula flow_invariant(const Net& net, const Flow& flow) {
  std::vector<Tokens> floor;
  for (const TokenRange& range : net.initial) floor.push_back(range.least);
  for (const TransitionId id : flow.possible) {
    const NetTransition& transition = net.transitions[id];
    for (const Place place : transition.lowered()) {
      floor[place] =
          std::min(floor[place], net.is_natural[place] ? transition.least_after(place) : -TokenRange::unbounded);
    }
  }
  std::vector<Formula> parts = {stays_empty(net, flow)};
  for (Place place = 0; place < net.places(); ++place) {
    const Term tokens = Term::variable(place);
    const bool natural = net.is_natural[place];
    const Tokens ceiling = flow.cost[place] == Flow::never ? net.initial[place].most : TokenRange::unbounded;
    if (floor[place] > (natural ? 0 : -TokenRange::unbounded)) parts.push_back(at_least(tokens, floor[place]));
    if (ceiling != TokenRange::unbounded && (ceiling != 0 || !natural)) parts.push_back(at_most(tokens, ceiling));
  }
  return all_of(std::move(parts));
}

std::vector<Place> marked_after(const NetTransition& transition) {
  std::vector<Place> places = transition.raised();
  for (const Arc& need : transition.guard.needs) places.push_back(need.place);
  std::erase_if(places, [&](Place place) { return transition.least_after(place) == 0; });
  return places;
}

namespace {

/// Shrinks sets of places to traps, in time linear in the net.
class TrapFinder {
 public:
  TrapFinder(const Net& net, std::span<const TransitionId> transitions) : net_(net), fillers_(net.places()) {
    for (const TransitionId id : transitions) {
      const std::vector<Place> filled = marked_after(net.transitions[id]);
      for (const Place place : filled) fillers_[place].push_back(lowered_.size());
      lowered_.push_back(net.transitions[id].lowered());
      arcs_ += 1 + filled.size();
    }
  }

  std::vector<bool> largest_within(std::vector<bool> trap) const {
    std::vector<std::size_t> outputs(lowered_.size());
    for (Place place = 0; place < trap.size(); ++place) {
      trap[place] = trap[place] && net_.is_natural[place];
      if (!trap[place]) continue;
      for (const std::size_t filler : fillers_[place]) ++outputs[filler];
    }
    std::vector<std::size_t> leaks;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i] == 0) leaks.push_back(i);
    }
    for (std::size_t next = 0; next < leaks.size(); ++next) {
      for (const Place place : lowered_[leaks[next]]) {
        if (!trap[place]) continue;
        trap[place] = false;
        for (const std::size_t filler : fillers_[place]) {
          if (--outputs[filler] == 0) leaks.push_back(filler);
        }
      }
    }
    return trap;
  }

  Work work_per_call() const { return 1 + (arcs_ + net_.places()) / 128; }

 private:
  const Net& net_;
  std::vector<std::vector<std::size_t>> fillers_;
  std::vector<std::vector<Place>> lowered_;
  std::size_t arcs_ = 0;
};

struct GrownTrap {
  std::vector<bool> places;
  /// The transitions that lower one of them. No other bears on the traps inside.
  std::vector<TransitionId> drains;
};

/// A trap inside `whole`, which is one: from the seed, each transition that would drain it adds a place that it marks.
GrownTrap grow_trap(const Net& net, std::span<const TransitionId> transitions, const std::vector<bool>& whole,
                    Place seed) {
  std::vector<std::vector<TransitionId>> lowerers(net.places());
  for (const TransitionId id : transitions) {
    for (const Place place : net.transitions[id].lowered()) {
      if (whole[place]) lowerers[place].push_back(id);
    }
  }
  GrownTrap grown{std::vector<bool>(net.places())};
  std::vector<bool> is_met(net.transitions.size());
  std::vector<Place> added = {seed};
  grown.places[seed] = true;
  for (std::size_t next = 0; next < added.size(); ++next) {
    for (const TransitionId id : lowerers[added[next]]) {
      if (is_met[id]) continue;
      is_met[id] = true;
      grown.drains.push_back(id);
      const std::vector<Place> marked = marked_after(net.transitions[id]);
      if (std::ranges::any_of(marked, [&](Place place) -> bool { return grown.places[place]; })) continue;
      added.push_back(*std::ranges::find_if(marked, [&](Place place) -> bool { return whole[place]; }));
      grown.places[added.back()] = true;
    }
  }
  return grown;
}

}  // namespace

std::vector<bool> largest_trap(const Net& net, std::span<const TransitionId> transitions,
                               std::vector<bool> candidates) {
  return TrapFinder(net, transitions).largest_within(std::move(candidates));
}

std::optional<Arcs> find_empty_trap(const Net& net, std::span<const TransitionId> transitions, const Point& marking,
                                    const Budget& budget) {
  const auto first_marked = [&](const std::vector<bool>& trap) -> std::optional<Place> {
    for (Place place = 0; place < trap.size(); ++place) {
      if (trap[place] && net.initial[place].least > 0) return place;
    }
    return std::nullopt;
  };
  const TrapFinder finder(net, transitions);
  budget.spend(16 * finder.work_per_call());
  // A place that never holds a token only makes a trap larger.
  std::vector<bool> trap(net.places());
  for (Place place = 0; place < trap.size(); ++place) trap[place] = net.initial[place].least > 0;
  for (const TransitionId id : transitions) {
    for (const Place place : net.transitions[id].raised()) trap[place] = true;
  }
  for (Place place = 0; place < trap.size(); ++place) trap[place] = trap[place] && marking[place] == 0;
  trap = finder.largest_within(std::move(trap));
  const std::optional<Place> seed = first_marked(trap);
  if (!seed) return std::nullopt;
  GrownTrap grown = grow_trap(net, transitions, trap, *seed);
  trap = std::move(grown.places);
  const TrapFinder inner(net, grown.drains);
  for (Place place = 0; place < trap.size(); ++place) {
    if (!trap[place]) continue;
    budget.spend(inner.work_per_call());
    std::vector<bool> smaller = trap;
    smaller[place] = false;
    smaller = inner.largest_within(std::move(smaller));
    if (first_marked(smaller)) trap = std::move(smaller);
  }
  Arcs places;
  for (Place place = 0; place < trap.size(); ++place) {
    if (trap[place]) places.push_back({place, 1});
  }
  return places;
}

}  // namespace flatacc::inline net
