#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace flatacc {
namespace {

using testing::shell;

TEST(Bench, BaselinesAnswerTheExamples) {
  EXPECT_EQ(shell("baseline spacer examples/mutex.ca").out, "holds\n");
  EXPECT_EQ(shell("baseline spacer examples/racy-lock.ca").out, "violated\n");
  EXPECT_EQ(shell("baseline sweep examples/mutex.ca").exit_code, 0);
}

TEST(Bench, CountsWhatEachProgramSolves) {
  const testing::Scratch scratch;
  const testing::ShellResult result = shell(
      "python3 -B bench/compare.py examples --only examples/mutex.ca --repeat 1 --timeout 60 --baseline sweep "
      "--rival quitter=false --flatacc \"$(command -v flatacc)\" --cactus " +
      scratch.path("plot.svg"));
  for (const char* line : {"flatacc: solved 1 of 1", "sweep: solved 1 of 1", "quitter: solved 0 of 1"}) {
    EXPECT_NE(result.out.find(line), std::string::npos) << result.out << result.err;
  }
  EXPECT_NE(testing::read_file(scratch.path("plot.svg")).find("sweep (1)"), std::string::npos);
}

}  // namespace
}  // namespace flatacc
