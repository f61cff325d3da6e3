#include "runtime/race.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "runtime/budget_state.hpp"

namespace flatacc {
namespace {

constexpr Work normal_turn = 6'000;
constexpr Work long_shot_turn = normal_turn / 3;
constexpr int long_shot_niceness = 5;

}  // namespace

class Race {
 public:
  explicit Race(const Budget& budget) : budget_(budget.child()), root_(*budget.state_->root) {}

  void run(const std::vector<Racer>& racers) {
    if (budget_.limits().jobs == 0) {
      run_freely(racers);
    } else if (!racers.empty()) {
      run_in_turns(racers);
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void run_freely(const std::vector<Racer>& racers) {
    const auto started = std::chrono::steady_clock::now();
    std::vector<std::jthread> threads;
    for (const Racer& racer : racers) {
      std::unique_lock lock(mutex_);
      idle_.wait_until(lock, started + std::chrono::microseconds(racer.delay), [&] { return running_ == 0; });
      if (budget_.stop_reason() != StopReason::None) break;
      ++running_;
      threads.emplace_back([&] {
        if (racer.long_shot) lower_priority();
        attempt(racer, 0);
        const std::lock_guard finished(mutex_);
        if (--running_ == 0) idle_.notify_all();
      });
    }
  }

  void run_in_turns(const std::vector<Racer>& racers) {
    Turns& turns = root_.turns;
    Turns::Ticket resumption = 0;
    running_ = racers.size();
    {
      std::vector<std::jthread> threads;
      for (const Racer& racer : racers) {
        threads.emplace_back([&, ticket = turns.take_ticket()] {
          turns.wait_for(ticket);
          attempt(racer, racer.delay);
          const std::lock_guard finished(mutex_);
          // The last racer queues the caller while it still has its seat, which keeps the order reproducible.
          if (--running_ == 0) resumption = turns.take_ticket();
          turns.leave();
        });
      }
      turns.leave();
    }
    turns.wait_for(resumption);
  }

  void attempt(const Racer& racer, Work handicap) {
    const Budget own = budget_.child();
    own.state_->turn = own.state_->turn_ends = racer.long_shot ? long_shot_turn : normal_turn;
    own.state_->spent = handicap;
    try {
      own.spend(0);
      racer.run(own);
    } catch (const Stopped&) {
      return;
    } catch (const std::bad_alloc&) {
      root_.watchdog.raise(StopReason::MemoryLimit);
    } catch (...) {
      budget_.stop(StopReason::Finished);
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  static void lower_priority() {
    const auto thread = static_cast<id_t>(gettid());
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + long_shot_niceness);
  }

  Budget budget_;
  BudgetRoot& root_;
  std::mutex mutex_;
  std::condition_variable idle_;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
};

void race(const Budget& budget, const std::vector<Racer>& racers) {
  Race(budget).run(racers);
}

}  // namespace flatacc
