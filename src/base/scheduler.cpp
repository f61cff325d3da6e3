#include "base/scheduler.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/budget_state.hpp"
#include "base/cores.hpp"
#include "base/memory.hpp"
#include "base/proc_file.hpp"

namespace flatacc::inline base {
namespace {

using State = Runner::State;

// All in microseconds, or in work.
/// Turns start short, as most runs take a few milliseconds, and grow with the racer's age to spare its caches.
constexpr Effort shortest_turn = 1'000;
constexpr Effort longest_turn = 8'000;
constexpr Effort age_per_turn = 8;
constexpr Work reproducible_turn = 6'000;
/// Reading the clock then costs less than a thousandth.
constexpr Work work_between_looks = 100;
/// How far a racer may fall behind one that is stuck in a call before it runs beside it.
constexpr Effort longest_lag = 6'000;
/// A lead beyond this is forgiven: it was won while workers were to spare, and should not bar a racer for long.
constexpr Effort longest_lead = 150'000;
/// A racer that computes for less than this part of a tick may be blocked, or only polling.
constexpr Effort parts_of_a_tick = 10;
/// It gives a thread a third of the usual share.
constexpr int long_shot_niceness = 5;
/// A racer in haste then has most of a worker, even among a dozen others.
constexpr Effort speed_of_haste = 8;

Effort weighted(const Runner& runner, Effort effort) {
  return runner.weight * effort / (runner.is_in_haste ? speed_of_haste : 1);
}

Effort turn_at_age(Effort age) {
  return std::clamp(age / age_per_turn, shortest_turn, longest_turn);
}

Effort processor_time(const Runner& runner) {
  timespec time{};
  clock_gettime(runner.processor_clock, &time);
  return time.tv_sec * 1'000'000 + time.tv_nsec / 1'000;
}

/// As opposed to waiting for a core, on a machine that has other work.
bool is_asleep(const Runner& runner) {
  std::array<char, 48> path{};
  fmt::format_to_n(path.data(), path.size() - 1, "/proc/self/task/{}/stat", runner.thread);
  const auto text = start_of_proc_file(path.data());
  const std::string_view status(text.data());
  return status.find(") R ") == std::string_view::npos && status.find(") D ") == std::string_view::npos;
}

/// Only the system can hold back a long shot that is stuck. It cannot be undone, so other long shots are spared.
void lower_priority(Runner& runner) {
  if (std::exchange(runner.keeps_its_priority, true)) return;
  const auto thread = static_cast<id_t>(runner.thread);
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + long_shot_niceness);
}

bool is_stopped(const Runner& runner) {
  return runner.budget->stop_reason() != StopReason::None;
}

bool holds_a_worker(const Runner* runner) {
  return runner->state == State::Running && !runner->is_blocked;
}

void admit(Runner& runner) {
  runner.state = State::Running;
  runner.is_blocked = runner.is_stuck = false;
  (runner.account != nullptr ? runner.admitted : runner.race->changed).notify_one();
}

}  // namespace

void Scheduler::open(RaceState& race) {
  if (workers_ == 0) workers_ = jobs_ != 0 ? jobs_ : usable_cores();
  // Nothing below allocates, so running out of memory cannot leave a race half entered.
  runners_.reserve(entrants_ + race.runners.size());
  entrants_ += race.runners.size();
  if (race.host != nullptr) {
    charge(*race.host);
    race.host->state = State::Hosting;
    race.host->ran_at_last_tick = false;
    race.virtual_time = race.host->virtual_time;
  }
}

Clock::time_point Scheduler::let_in(RaceState& race) {
  auto next = Clock::time_point::max();
  for (; race.let_in < race.runners.size(); ++race.let_in) {
    Runner& runner = race.runners[race.let_in];
    const Clock::time_point due = race.started + std::chrono::microseconds(runner.delay);
    // A reproducible run knows no clock, so there a delay is a handicap.
    if (!is_reproducible() && race.finished < race.let_in && Clock::now() < due && !is_stopped(runner)) {
      next = due;
      break;
    }
    runners_.push_back(&runner);
    // A long shot pays for its first turn beforehand, as a late one often spends it on starting a solver.
    const Effort first_turn = runner.weight > 1 ? turn_at_age(runner.delay) : 0;
    const Effort handicap = runner.weight * (is_reproducible() ? runner.delay : first_turn);
    enqueue(runner, std::max(race.virtual_time, floor_) + handicap);
  }
  dispatch();
  return next;
}

void Scheduler::put_off(Runner& runner) {
  runner.state = State::Delayed;
  dispatch();
}

void Scheduler::begin(Runner& runner) {
  runner.account = &thread_account;
  runner.thread = gettid();
  pthread_getcpuclockid(pthread_self(), &runner.processor_clock);
  runner.charged_until = runner.used_at_last_tick = processor_time(runner);
  start_turn(runner);
}

void Scheduler::finish(Runner& runner) {
  RaceState& race = *runner.race;
  if (runner.account != nullptr) {
    charge(runner);
    race.virtual_time = std::max(race.virtual_time, runner.virtual_time);
  }
  runner.state = State::Finished;
  runner.account = nullptr;
  std::erase(runners_, &runner);
  --entrants_;
  for (Runner& other : race.runners.first(race.let_in)) {
    if (other.state == State::Delayed) enqueue(other, race.virtual_time);
  }
  // A handicap is over when nobody is left to profit from it.
  const auto has_a_thread = [](const Runner& other) { return other.account != nullptr; };
  if (is_reproducible() && std::ranges::none_of(race.runners, has_a_thread)) {
    const auto next = std::ranges::find(race.runners, State::Waiting, &Runner::state);
    if (next != race.runners.end()) next->virtual_time = std::min(next->virtual_time, race.virtual_time);
  }
  if (++race.finished == race.runners.size() && race.host != nullptr) {
    // The host pays for its race, or a stream of short races would always be first in the queue.
    race.host->virtual_time = race.virtual_time;
    admit(*race.host);
    start_turn(*race.host);
  }
  race.changed.notify_one();
  let_in(race);
}

void Scheduler::offer_worker(Runner& runner) {
  if (!is_reproducible() && Clock::now() < runner.turn_ends) {
    runner.next_look_at_the_clock = runner.work_in_turn + work_between_looks;
    return;
  }
  Lock held = lock();
  charge(runner);
  runner.is_stuck = false;
  // One that polls would hold a worker only to sleep.
  if (!runner.is_blocked) {
    enqueue(runner, runner.virtual_time);
    dispatch();
    if (runner.state != State::Running) runner.ran_at_last_tick = false;
    runner.admitted.wait(held, [&] { return runner.state == State::Running; });
  }
  start_turn(runner);
}

void Scheduler::start_turn(Runner& runner) const {
  if (is_reproducible()) {
    runner.next_look_at_the_clock = reproducible_turn / static_cast<Work>(runner.weight);
    return;
  }
  runner.work_in_turn = 0;
  runner.next_look_at_the_clock = work_between_looks;
  const Effort length = turn_at_age(runner.charged_until);
  runner.turn_ends = Clock::now() + std::chrono::microseconds(length);
  runner.stuck_from = runner.charged_until + length + shortest_turn;
}

void Scheduler::charge(Runner& runner) {
  if (is_reproducible()) {
    constexpr Work most_work = Work{1} << 40U;
    runner.virtual_time +=
        weighted(runner, static_cast<Effort>(std::min(std::exchange(runner.work_in_turn, 0), most_work)));
    return;
  }
  const Effort used = processor_time(runner);
  runner.virtual_time += weighted(runner, used - std::exchange(runner.charged_until, used));
  runner.virtual_time = std::clamp(runner.virtual_time, floor_, floor_ + longest_lead);
}

void Scheduler::enqueue(Runner& runner, Effort virtual_time) {
  runner.state = State::Waiting;
  runner.virtual_time = std::max(virtual_time, floor_);
}

void Scheduler::dispatch() {
  auto busy = static_cast<std::size_t>(std::ranges::count_if(runners_, holds_a_worker));
  Effort least = std::numeric_limits<Effort>::max();
  Effort far_behind = std::numeric_limits<Effort>::min();
  for (const Runner* runner : runners_) {
    if (runner->state == State::Waiting || holds_a_worker(runner)) least = std::min(least, runner->virtual_time);
    // `Limits::jobs` is a promise, so only the default may be exceeded.
    if (jobs_ == 0 && holds_a_worker(runner) && runner->is_stuck) {
      far_behind = std::max(far_behind, runner->virtual_time - longest_lag);
    }
  }
  if (!is_reproducible() && least != std::numeric_limits<Effort>::max()) floor_ = std::max(floor_, least);
  // Those that catch up still take turns among themselves.
  far_behind = std::min(far_behind, floor_ + longest_lag / 2);

  const auto rank = [](const Runner* runner) { return std::tuple(!is_stopped(*runner), runner->virtual_time); };
  for (;; ++busy) {
    Runner* next = nullptr;
    for (Runner* runner : runners_) {
      if (runner->state == State::Waiting && (next == nullptr || rank(runner) < rank(next))) next = runner;
    }
    if (next == nullptr) return;
    const bool is_urgent = !is_reproducible() && (is_stopped(*next) || next->virtual_time < far_behind);
    if (busy >= workers_ && !is_urgent) return;
    admit(*next);
  }
}

void Scheduler::wake_the_stopped() {
  if (is_reproducible()) return;
  const Lock held = lock();
  dispatch();
}

void Scheduler::tick() {
  if (is_reproducible()) return;
  const Lock held = lock();
  const Clock::time_point now = Clock::now();
  const Effort elapsed =
      std::chrono::duration_cast<std::chrono::microseconds>(now - std::exchange(last_tick_, now)).count();
  for (Runner* runner : runners_) {
    if (runner->account == nullptr) continue;
    const Effort used_before = runner->used_at_last_tick;
    if (runner->state == State::Running) charge(*runner);
    runner->used_at_last_tick = runner->charged_until;
    if (runner->state != State::Running) continue;
    const bool ran_all_along = std::exchange(runner->ran_at_last_tick, true);
    const bool was_idle = ran_all_along && (runner->charged_until - used_before) * parts_of_a_tick < elapsed;
    runner->is_blocked = was_idle && is_asleep(*runner);
    runner->is_stuck = runner->charged_until > runner->stuck_from;
    if (runner->is_stuck && runner->weight > 1 && runner->virtual_time > floor_ + 2 * longest_lag) {
      lower_priority(*runner);
    }
  }
  dispatch();
}

}  // namespace flatacc::inline base
