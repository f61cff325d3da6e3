#include "portfolio/walker.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "search/search_tree.hpp"

namespace flatacc::inline portfolio {
namespace {

constexpr unsigned longest_streak_exponent = 11;
constexpr std::size_t orders_tried = 9;

}  // namespace

Walker::Walker(Findings& findings, Origin origin, const Budget& budget)
    : budget_(budget),
      machine_(findings.views().machine()),
      walk_(machine_, findings.settings().seed, RandomWalk::Choices::Skipped),
      monitor_(findings, std::move(origin)) {}

void Walker::restart(const State& start) {
  walk_.restart(start_ = start);
  word_.clear();
  monitor_.check(start, [&] { return run_without_cycles(); }, budget_);
  budget_.spend(2 + walk_.take_ticks() / ticks_per_unit_of_work);
}

void Walker::note_step(TransitionId id, const Budget& budget) {
  word_.push_back(id);
  monitor_.check(walk_.state(), [&] { return run_without_cycles(); }, budget_);
  ticks_ += walk_.take_ticks() + 4 * monitor_.size();
  if (ticks_ > 32 * ticks_per_unit_of_work) budget.spend(std::exchange(ticks_, 0) / ticks_per_unit_of_work);
}

void Walker::wander(std::size_t steps, std::size_t steps_per_bias) {
  for (std::size_t step = 0; step < steps && is_needed(); ++step) {
    if (step % steps_per_bias == 0) walk_.draw_bias(longest_streak_exponent);
    const std::optional<TransitionId> fired = walk_.step();
    if (!fired) return;
    note_step(*fired, budget_);
  }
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
             burst > 0 && word_.size() < longest_walk && walk_.fire(id); --burst) {
          has_moved = true;
          --left[id];
          note_step(id, budget);
        }
      }
    }
    if (std::ranges::all_of(order, [&](TransitionId id) { return left[id] <= 0; })) return;
    random.shuffle(order);
  }
}

Witness Walker::run_without_cycles() const {
  const auto witness = [&](Word word) {
    return Witness{to_configuration(start_), {{std::move(word), 1, {}}}, to_configuration(walk_.state())};
  };
  StateTable table(start_.size());
  Writes writes;
  std::vector<StateId> visited = {table.insert(start_).first};
  for (const TransitionId id : word_) {
    if (table.bytes() > memory_allowance(budget_)) return witness(word_);
    budget_.spend(visited.size() % 4 == 0 ? table.depth() : 0);
    table.load(visited.back());
    machine_.effect(id, table.loaded(), writes);
    visited.push_back(table.insert_written(writes).first);
  }
  std::vector<std::size_t> last_visit(table.size());
  for (std::size_t time = 0; time < visited.size(); ++time) last_visit[visited[time]] = time;
  Word direct;
  for (std::size_t time = last_visit[0]; time < word_.size(); time = last_visit[visited[time + 1]]) {
    direct.push_back(word_[time]);
  }
  return witness(std::move(direct));
}

}  // namespace flatacc::inline portfolio
