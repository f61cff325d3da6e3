#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <latch>
#include <mutex>
#include <thread>

#include "base/cores.hpp"
#include "base/haste.hpp"
#include "base/memory.hpp"
#include "base/race.hpp"
#include "support/shell.hpp"

namespace flatacc {
namespace {

double seconds_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

TEST(Scheduler, SharesByProcessorTimeAndNotByTheWorkClaimed) {
  const Budget budget({.jobs = 2});
  std::array<std::atomic<double>, 6> used{};
  std::vector<Racer> racers;
  for (std::size_t i = 0; i < used.size(); ++i) {
    const auto run = [&, i](const Budget& own) {
      while (used[i] < 0.1) {
        own.spend(i % 2 == 0 ? 1 : 1'000'000);
        used[i] = seconds_of_this_thread();
      }
      budget.stop(StopReason::Finished);
    };
    racers.push_back({.run = run, .long_shot = i == 0});
  }
  race(budget, racers);
  for (std::size_t i = 1; i < used.size(); ++i) EXPECT_GT(used[i], used[0]) << i;
  EXPECT_GT(used[0], 0);
}

TEST(Scheduler, ARacerInHasteGetsSeveralTurnsForEachOfAnother) {
  const Budget budget({.jobs = 1});
  std::array<Work, 2> done{};
  const auto run = [&](Work& count, const Budget& own) {
    for (; count < 1'000'000; ++count) own.spend();
    budget.stop(StopReason::Finished);
  };
  race(budget, {{[&](const Budget& own) { run(done[0], own); }}, {[&](const Budget& own) {
                  const Haste haste;
                  run(done[1], own);
                }}});
  EXPECT_GT(done[0], 0U);
  EXPECT_GT(done[1], 4 * done[0]);
}

TEST(Scheduler, RacersThatNeverSpendCannotStarveAnother) {
  std::atomic<bool> is_done = false;
  const auto stuck = [&](const Budget&) {
    while (!is_done) std::this_thread::yield();
  };
  std::vector<Racer> racers(usable_cores(), {stuck});
  racers.push_back({[&](const Budget& own) {
    while (seconds_of_this_thread() < 0.02) own.spend();
    is_done = true;
  }});
  race(Budget(), racers);
  EXPECT_TRUE(is_done);
}

TEST(Scheduler, ABlockedRacerHoldsNoWorker) {
  constexpr int count = 8;
  std::latch all_here(count);
  race(Budget({.jobs = 2}), std::vector<Racer>(count, {[&](const Budget&) { all_here.arrive_and_wait(); }}));
  EXPECT_TRUE(all_here.try_wait());
}

TEST(Scheduler, ARacerMaySpendWhileItHoldsALock) {
  std::mutex mutex;
  int served = 0;
  const auto serve = [&](const Budget& own) {
    const std::lock_guard lock(mutex);
    while (seconds_of_this_thread() < 0.005) own.spend();
    ++served;
  };
  race(Budget({.jobs = 2}), std::vector<Racer>(6, {serve}));
  EXPECT_EQ(served, 6);
}

TEST(Scheduler, ARacerWhoseTurnNeverComesIsNotStarted) {
  for (const unsigned jobs : {0, 1, 64}) {
    const Budget budget({.jobs = jobs});
    bool has_started = false;
    race(budget, {{[&](const Budget&) { budget.stop(StopReason::Finished); }},
                  {[&](const Budget&) { has_started = true; }, 3'600'000'000}});
    EXPECT_FALSE(has_started);
    race(Budget({.jobs = jobs}), {{[](const Budget&) {}}, {[&](const Budget&) { has_started = true; }, 3'600'000'000}});
    EXPECT_TRUE(has_started) << "a delay ends when the racers before it have returned";
  }
}

TEST(Scheduler, RunsEachRacerOfNestedRacesOnce) {
  for (const unsigned jobs : {0, 1, 2, 64}) {
    std::atomic<int> leaves = 0;
    std::function<void(const Budget&, int)> descend = [&](const Budget& budget, int depth) {
      for (int i = 0; i < 20; ++i) budget.spend(1000);
      if (depth == 0) {
        ++leaves;
        return;
      }
      race(budget, std::vector<Racer>(4, {[&](const Budget& own) { descend(own, depth - 1); }, 100}));
    };
    descend(Budget({.jobs = jobs}), 3);
    EXPECT_EQ(leaves, 64);
  }
}

TEST(Warden, StopsTheLargestRacerAndTheOthersGoOn) {
  constexpr std::size_t block = std::size_t{1} << 20U;
  const std::size_t megabytes = 2 * (memory_in_use().resident / block) + 100;
  const Budget budget({.megabytes = megabytes});
  std::atomic<StopReason> fate_of_the_large = StopReason::None;
  std::atomic<bool> has_small_survived = false;
  const auto large = [&](const Budget& own) {
    std::vector<std::vector<char>> blocks;
    while (own.stop_reason() == StopReason::None) {
      blocks.emplace_back(block, 1);
      account_for(block);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    fate_of_the_large = own.stop_reason();
  };
  const auto small = [&](const Budget& own) {
    account_for(block);
    while (fate_of_the_large == StopReason::None) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    own.spend();
    has_small_survived = true;
  };
  race(budget, {{small}, {large}});
  EXPECT_EQ(fate_of_the_large, StopReason::MemoryLimit);
  EXPECT_TRUE(has_small_survived);
  EXPECT_TRUE(lost_a_racer_to_memory(budget));
}

TEST(Warden, RefusesABlockThatCannotFitToThatRacerAlone) {
  const Budget budget({.megabytes = 100'000});
  const auto greedy = [](const Budget& own) {
    EXPECT_TRUE(may_allocate(std::size_t{1} << 30U));
    EXPECT_FALSE(may_allocate(std::size_t{1} << 40U));
    EXPECT_EQ(own.stop_reason(), StopReason::MemoryLimit);
    throw std::bad_alloc();
  };
  bool has_run = false;
  race(budget, {{greedy}, {[&](const Budget&) { has_run = true; }, 3'600'000'000}});
  EXPECT_TRUE(has_run);
  EXPECT_EQ(budget.stop_reason(), StopReason::None);
}

TEST(Cores, ReadsTheQuotasOfBothVersionsOfControlGroups) {
  const testing::Scratch root;
  EXPECT_EQ(cgroup_quota(root.path()), std::nullopt);
  root.write("proc/self/cgroup", "0::/jobs/mine\n");
  root.write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  EXPECT_EQ(cgroup_quota(root.path()), 2.5);

  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cgroup_quota(root.path()), 0.5);
}

}  // namespace
}  // namespace flatacc
