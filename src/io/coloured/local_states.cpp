// A colour is followed alone, as if the others and the shared places always allowed a step. Only the linear invariants
// of the places' totals hold it back: they tell that a lock, say, is never granted twice.
#include "io/coloured/local_states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "io/language/name_table.hpp"
#include "net/separator.hpp"

namespace flatacc::inline io::coloured {
namespace {

constexpr std::size_t most_local_states = 5000;

std::optional<Holding> changed(Holding holding, const Change& change) {
  for (const auto& [token, count] : change.taken) {
    const auto held = holding.find(token);
    if (held == holding.end() || held->second < count) return std::nullopt;
    held->second -= count;
    if (held->second == 0) holding.erase(held);
  }
  for (const auto& [token, count] : change.given) holding[token] += count;
  return holding;
}

std::map<std::uint32_t, Integer> totals_of(const Holding& holding) {
  std::map<std::uint32_t, Integer> totals;
  for (const auto& [token, count] : holding) totals[token.first] += count;
  return totals;
}

/// The net of the places' totals, in which each colour that is no party takes a step of its own.
class TotalsNet {
 public:
  explicit TotalsNet(const LocalSystem& system) {
    net_.variables = system.places.size();
    net_.is_natural.assign(net_.variables, true);
    net_.initial.assign(net_.variables, {0, 0});
    add_to_start(system.shared_start);
    for (const Population& population : system.populations) {
      for (const Holding& start : population.named_starts) add_to_start(start);
      for (const auto& entry : population.usual_start) net_.initial[entry.first.first].most = TokenRange::unbounded;
    }
    for (const LocalRule& rule : system.rules) {
      std::vector<const Change*> changes = {&rule.shared};
      for (const LocalRule::Party& party : rule.parties) changes.push_back(&party.change);
      add_step(changes);
      for (const Change& change : rule.of_the_others) add_step({&change});
    }
    for (const Arcs& shift : shifts_) net_.transitions.push_back({.shift = shift});
  }

  /// By place.
  std::vector<std::optional<Integer>> limits(const LocalSystem& system, const Budget& budget) const {
    std::vector<std::optional<Integer>> found(net_.variables);
    std::vector<TransitionId> all(net_.transitions.size());
    std::iota(all.begin(), all.end(), 0);
    Separator separator(net_, all, Separator::Excludes::AllAbove);
    for (Place place = 0; place < found.size() && fits_; ++place) {
      if (system.places[place].population) found[place] = separator.limit_of({{place, 1}}, budget);
    }
    return found;
  }

 private:
  Tokens small(const Integer& count) {
    fits_ = fits_ && abs(count) <= largest_weight;
    return fits_ ? count.to_int64().value_or(0) : 0;
  }

  void add_to_start(const Holding& holding) {
    for (const auto& [place, count] : totals_of(holding)) {
      Tokens& most = net_.initial[place].most;
      most = small(count + most);
    }
  }

  void add_step(const std::vector<const Change*>& changes) {
    std::map<std::uint32_t, Integer> gains;
    for (const Change* change : changes) {
      for (const auto& [token, count] : change->taken) gains[token.first] -= count;
      for (const auto& [token, count] : change->given) gains[token.first] += count;
    }
    Arcs shift;
    for (const auto& [place, gain] : gains) shift.push_back({place, small(gain)});
    shifts_.insert(normalised(std::move(shift)));
  }

  Net net_;
  std::set<Arcs> shifts_;
  bool fits_ = true;
};

}  // namespace

LocalStates::LocalStates(const ColouredNet& net, const LocalSystem& system, Start start, const Budget& budget)
    : net_(net), system_(system), numbers_(system.populations.size()) {
  const std::vector<std::optional<Integer>> limits = start == Start::InitialMarking
                                                         ? TotalsNet(system).limits(system, budget)
                                                         : std::vector<std::optional<Integer>>(system.places.size());
  for (std::size_t population = 0; population < numbers_.size(); ++population) close(population, limits, budget);
}

void LocalStates::close(std::size_t population, const std::vector<std::optional<Integer>>& limits,
                        const Budget& budget) {
  std::set<Change> changes;
  for (const LocalRule& rule : system_.rules) {
    changes.insert(rule.of_the_others[population]);
    for (const LocalRule::Party& party : rule.parties) {
      if (party.population == population) changes.insert(party.change);
    }
  }
  const auto meet = [&](const Holding& holding) {
    if (numbers_[population].try_emplace(holding, states_.size()).second) states_.push_back(holding);
  };
  const auto is_allowed = [&](const auto& total) { return total.second <= limits[total.first].value_or(total.second); };
  const Population& own = system_.populations[population];
  std::size_t next = states_.size();
  meet(own.usual_start);
  std::ranges::for_each(own.named_starts, meet);
  for (; next < states_.size() && states_.size() <= most_local_states; ++next) {
    for (const Change& change : changes) {
      budget.spend(1 + states_[next].size() / 4);
      const std::optional<Holding> result = changed(states_[next], change);
      if (result && std::ranges::all_of(totals_of(*result), is_allowed)) meet(*result);
    }
  }
  if (states_.size() <= most_local_states) return;
  const std::map<std::uint32_t, Integer> totals = totals_of(states_.back());
  const auto fullest = std::ranges::max_element(totals, {}, [](const auto& total) { return total.second; });
  refuse_to_count(
      *own.colour_class,
      fmt::format("one colour may hold its tokens in more than {} ways, which is the limit{}", most_local_states,
                  totals.empty() ? "" : "; most are in " + cited(net_.places[fullest->first].name)));
}

std::optional<std::size_t> LocalStates::after(std::size_t population, std::size_t state, const Change& change) const {
  const std::optional<Holding> result = changed(states_[state], change);
  const auto found = result ? numbers_[population].find(*result) : numbers_[population].end();
  return found == numbers_[population].end() ? std::nullopt : std::optional(found->second);
}

}  // namespace flatacc::inline io::coloured
