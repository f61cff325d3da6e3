#include "safety/walk.hpp"

#include <algorithm>
#include <bit>

#include "explore/set_points.hpp"
#include "explore/state_table.hpp"

namespace flatacc {
namespace {

constexpr std::size_t shortest_walk = 64;
constexpr std::size_t longest_walk = std::size_t{1} << 22U;
constexpr std::size_t most_values_searched_for_cycles = 20'000'000;
constexpr std::size_t small_starts = 12;
constexpr std::size_t orders_tried = 9;

/// The transitions that can fire, kept up to date by testing only those that read what a step wrote.
class EnabledSet {
 public:
  explicit EnabledSet(const Walker& walker)
      : walker_(walker),
        model_(walker.machine().model()),
        readers_(model_.dimension()),
        written_(model_.transitions.size()),
        positions_(model_.transitions.size(), absent) {
    for (TransitionId id = 0; id < model_.transitions.size(); ++id) {
      const Transition& transition = model_.transitions[id];
      if (!transition.choices.empty() || (transition.updates.empty() && transition.from == transition.to)) continue;
      useful_.push_back(id);
      for (const Var variable : step_condition(model_, transition).variables()) readers_[variable].push_back(id);
      for (const auto& [variable, term] : transition.updates) written_[id].push_back(variable);
    }
  }

  /// Both return the number of tests made.
  std::size_t reset() { return test(useful_); }
  std::size_t update_after(TransitionId id) {
    if (model_.transitions[id].from != model_.transitions[id].to) return reset();
    std::size_t tests = 0;
    for (const Var variable : written_[id]) tests += test(readers_[variable]);
    return tests;
  }

  bool empty() const { return members_.empty(); }
  bool contains(TransitionId id) const { return positions_[id] != absent; }
  TransitionId any(Random& random) const { return members_[random.below(members_.size())]; }

 private:
  static constexpr std::size_t absent = ~std::size_t{0};

  std::size_t test(const std::vector<TransitionId>& transitions) {
    for (const TransitionId id : transitions) {
      if (walker_.can_fire(id) == contains(id)) continue;
      if (contains(id)) {
        positions_[members_.back()] = positions_[id];
        members_[std::exchange(positions_[id], absent)] = members_.back();
        members_.pop_back();
      } else {
        positions_[id] = members_.size();
        members_.push_back(id);
      }
    }
    return transitions.size();
  }

  const Walker& walker_;
  const Model& model_;
  std::vector<TransitionId> useful_;
  std::vector<std::vector<TransitionId>> readers_;
  std::vector<std::vector<Var>> written_;
  std::vector<std::size_t> positions_;
  std::vector<TransitionId> members_;
};

struct Temperament {
  explicit Temperament(Random& random)
      : rivals(1U << random.below(5)),
        seeks_novelty(random.one_in(3)),
        taste(random.next()),
        streak(random.one_in(2) ? 1 : std::uint64_t{1} << random.below(12)) {}

  unsigned rivals;  ///< how many enabled transitions are drawn, of which the preferred one fires
  bool seeks_novelty;
  std::uint64_t taste;
  std::uint64_t streak;  ///< how often a transition is repeated on average, while it can be
};

class RandomWalks {
 public:
  RandomWalks(Findings& findings, const Budget& budget)
      : model_(findings.model()),
        budget_(budget),
        random_(findings.question().seed),
        walker_(findings, {"walk", "found by a random walk"}, budget),
        enabled_(walker_),
        initial_(within_domain(model_, model_.initial)),
        starts_(smallest_points(model_, model_.initial, small_starts, budget).states),
        fired_(model_.transitions.size()) {}

  void run() {
    if (starts_.empty()) return;
    // Each length gets about the same share of the steps.
    for (std::size_t walks = 1; walker_.lookout().is_needed(); ++walks) {
      walk(std::min(shortest_walk << std::countr_zero(walks), longest_walk));
    }
  }

 private:
  void walk(std::size_t length) {
    walker_.restart(some_start());
    std::size_t effort = 256 + walker_.state().size() + enabled_.reset();
    Temperament temperament(random_);
    const std::size_t mood = random_.one_in(2) ? length : 1 + random_.below(length);
    std::optional<TransitionId> last;
    for (std::size_t step = 1; step <= length && !enabled_.empty(); ++step) {
      if (step % mood == 0) temperament = Temperament(random_);
      if (!last || !enabled_.contains(*last) || random_.one_in(temperament.streak)) last = pick(temperament);
      if (!walker_.fire(*last)) break;
      ++fired_[*last];
      effort += 8 + 4 * walker_.lookout().size() + enabled_.update_after(*last);
      if (effort > 4096) budget_.spend(std::exchange(effort, 0) / 128);
    }
    budget_.spend(1 + effort / 128);
  }

  TransitionId pick(const Temperament& temperament) {
    const auto dislike = [&](TransitionId id) {
      return temperament.seeks_novelty ? fired_[id] : combine_hashes(temperament.taste, id);
    };
    TransitionId best = enabled_.any(random_);
    for (unsigned i = 1; i < temperament.rivals; ++i) {
      const TransitionId rival = enabled_.any(random_);
      if (dislike(rival) < dislike(best)) best = rival;
    }
    return best;
  }

  /// A small one, or one far along the line through two small ones.
  State some_start() {
    const State& near = starts_[random_.below(1 + random_.below(starts_.size()))];
    if (starts_.size() == 1 || !random_.one_in(4)) return near;
    const std::int64_t stretch = random_.between(2, std::int64_t{2} << random_.below(12));
    State far = near;
    for (std::size_t x = 0; x + 1 < far.size(); ++x) {
      const std::int64_t value = near[x] + stretch * (std::int64_t{near[x]} - starts_.front()[x]);
      if (!std::in_range<Count>(value)) return near;
      far[x] = static_cast<Count>(value);
    }
    return initial_.contains(far) ? far : near;
  }

  const Model& model_;
  const Budget& budget_;
  Random random_;
  Walker walker_;
  EnabledSet enabled_;
  CompiledSet initial_;
  std::vector<State> starts_;
  std::vector<std::uint64_t> fired_;
};

}  // namespace

Walker::Walker(Findings& findings, Origin origin, const Budget& budget)
    : budget_(budget), machine_(findings.model()), lookout_(findings, std::move(origin)) {}

void Walker::restart(const State& start) {
  start_ = state_ = start;
  word_.clear();
  look_around();
}

bool Walker::can_fire(TransitionId id) const {
  const Transition& transition = machine_.model().transitions[id];
  return transition.from == location_of(state_) && transition.choices.empty() && machine_.is_enabled(id, state_);
}

bool Walker::fire(TransitionId id) {
  if (machine_.fire_in_place(id, state_, scratch_) != Machine::Outcome::Fired) return false;
  word_.push_back(id);
  look_around();
  return true;
}

void Walker::look_around() {
  lookout_.check(state_, [&] { return run_without_cycles(); }, budget_);
}

void Walker::follow(const State& start, std::span<const std::int64_t> firings, Random& random, const Budget& budget) {
  Word order;
  for (TransitionId id = 0; id < firings.size(); ++id) {
    if (firings[id] > 0) order.push_back(id);
  }
  for (std::size_t attempt = 0; attempt < orders_tried; ++attempt) {
    restart(start);
    std::vector<std::int64_t> left(firings.begin(), firings.end());
    // Whole bursts fold best. Where they get stuck, shares of what is left keep the transitions in step.
    const std::int64_t shares = attempt % 3 == 0 ? 1 : attempt % 3 == 1 ? 4 : longest_walk;
    for (bool has_moved = true; has_moved && word_.size() < longest_walk;) {
      has_moved = false;
      for (const TransitionId id : order) {
        budget.spend(random.one_in(8) ? 1 : 0);
        for (std::int64_t burst = (left[id] + shares - 1) / shares;
             burst > 0 && word_.size() < longest_walk && can_fire(id) && fire(id); --burst) {
          has_moved = true;
          if (--left[id] % 64 == 0) budget.spend(4 + lookout_.size());
        }
      }
    }
    if (std::ranges::all_of(order, [&](TransitionId id) { return left[id] <= 0; })) return;
    for (std::size_t i = 1; i < order.size(); ++i) std::swap(order[i], order[random.below(i + 1)]);
  }
}

Witness Walker::run_without_cycles() const {
  const auto witness = [&](Word word) {
    return Witness{to_configuration(start_), {{std::move(word), 1, {}}}, to_configuration(state_)};
  };
  if (word_.size() * state_.size() > most_values_searched_for_cycles) return witness(word_);
  StateTable table(state_.size());
  State state = start_;
  State scratch;
  std::vector<StateId> visited = {table.insert(state).first};
  for (const TransitionId id : word_) {
    machine_.fire_in_place(id, state, scratch);
    visited.push_back(table.insert(state).first);
  }
  std::vector<std::size_t> last_visit(table.size());
  for (std::size_t time = 0; time < visited.size(); ++time) last_visit[visited[time]] = time;
  Word direct;
  for (std::size_t time = last_visit[0]; time < word_.size(); time = last_visit[visited[time + 1]]) {
    direct.push_back(word_[time]);
  }
  return witness(std::move(direct));
}

void walk_randomly(Findings& findings, const Budget& budget) {
  RandomWalks(findings, budget).run();
}

}  // namespace flatacc
