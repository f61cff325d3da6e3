// Not for use outside this folder.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <ctime>
#include <memory>

#include "base/budget.hpp"

namespace flatacc::inline base {

using Clock = std::chrono::steady_clock;
/// Processor time in microseconds, or work if the run must be reproducible.
using Effort = std::int64_t;

struct RaceState;

/// A racer as the scheduler sees it. The scheduler's lock guards it, but for the part that is its thread's own.
struct Runner {
  enum class State : std::uint8_t {
    Delayed,  ///< its race has not let it in yet
    Waiting,  ///< for a worker
    Running,  ///< it has a worker, though perhaps no thread yet
    Hosting,  ///< a race of its own
    Finished,
  };

  std::shared_ptr<BudgetState> budget;
  RaceState* race = nullptr;
  /// How many times each microsecond counts.
  Effort weight = 1;
  Effort delay = 0;

  State state = State::Delayed;
  /// The weighted effort so far. The waiting runner with the least goes next.
  Effort virtual_time = 0;
  /// It has slept since the last tick, so its worker is free.
  bool is_blocked = false;
  /// It computes on beyond its turn, in a call that does not spend.
  bool is_stuck = false;
  bool ran_at_last_tick = false;
  std::condition_variable admitted;

  bool has_started = false;
  /// Set while it has a thread.
  const std::atomic<std::int64_t>* account = nullptr;
  pid_t thread = 0;
  clockid_t processor_clock = 0;
  Effort charged_until = 0;
  Effort used_at_last_tick = 0;
  Effort stuck_from = 0;
  bool keeps_its_priority = false;

  // Its thread's own.
  std::atomic<bool> is_in_haste = false;
  Work work_in_turn = 0;
  Work next_look_at_the_clock = 0;
  Clock::time_point turn_ends;
};

/// The runner on this thread, if it is a racer's.
inline constinit thread_local Runner* this_runner = nullptr;

}  // namespace flatacc::inline base
