#include <gtest/gtest.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "logic/horn.hpp"

namespace flatacc {
namespace {

TEST(Horn, LeavesCtrlCToTheProgram) {
  const auto handler = [] {
    struct sigaction action{};
    sigaction(SIGINT, nullptr, &action);
    return action.sa_handler;
  };
  const auto own = handler();
  std::atomic<bool> was_replaced = false;
  {
    const std::jthread watcher([&](const std::stop_token& token) {
      while (!token.stop_requested()) {
        if (handler() != own) was_replaced = true;
        std::this_thread::yield();
      }
    });
    const Term count = Term::variable(0);
    const ClauseSystem system{
        .is_boolean = {false},
        .arguments = {{}, {0}, {}},
        .clauses = {{0, 1, equal(count, 0)}, {1, 1, less(count, 10), {{0, count + 1}}}, {1, 2, equal(count, 10)}},
        .goal = 2};
    EXPECT_FALSE(smt::solve_clauses(system, {.most_work = 10'000'000}, Budget()).derivation.empty());
  }
  EXPECT_FALSE(was_replaced);
}

TEST(Horn, StopsCleanlyWhereverItsWorkEnds) {
  const Term count = Term::variable(0);
  const Term sum = Term::variable(1);
  const ClauseSystem system{.is_boolean = {false, false},
                            .arguments = {{}, {0, 1}, {}},
                            .clauses = {{0, 1, equal(count, 0) && equal(sum, 0)},
                                        {1, 1, less(count, 50'000), {{0, count + 1}, {1, sum + 1}}},
                                        {1, 1, at_least(count, 50'000), {{0, count + 1}, {1, sum + 2}}},
                                        {1, 2, at_least(count, 100'000) && less(sum, 200'000)}},
                            .goal = 2};
  ::testing::internal::CaptureStderr();
  for (Work work = 3000; work < 6000; work += 70) {
    EXPECT_THROW(smt::solve_clauses(system, {.most_work = work, .has_global_guidance = true}, Budget()), Stopped);
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace flatacc
