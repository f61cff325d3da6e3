#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace flatacc {
namespace {

TEST(FailingOutput, AWriteThatRunsOutOfSpaceKeepsTheOldFile) {
  const testing::Scratch scratch;
  const std::string page = scratch.write("page.html", "good");
  const testing::ShellResult result = testing::shell("ulimit -f 1; flatacc examples/mutex.ca --report '" + page + "'");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_NE(result.err.find("page.html"), std::string::npos) << result.err;
  EXPECT_EQ(testing::read_file(page), "good");
  EXPECT_EQ(testing::shell("ls -A '" + scratch.path() + "'").out, "page.html\n");
}

TEST(FailingOutput, AFullDiskOrAClosedPipeIsAnError) {
  for (const char* script :
       {"flatacc examples/mutex.ca >/dev/full", "exec 3> >(:); wait $!; flatacc examples/mutex.ca >&3"}) {
    const testing::ShellResult result = testing::shell(script);
    EXPECT_EQ(result.exit_code, 2) << script;
    EXPECT_NE(result.err.find("cannot write"), std::string::npos) << result.err;
  }
}

}  // namespace
}  // namespace flatacc
