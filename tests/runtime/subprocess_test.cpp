#include <gtest/gtest.h>

#include "runtime/errors.hpp"
#include "runtime/subprocess.hpp"

namespace flatacc {
namespace {

TEST(Subprocess, PassesArgumentsAndStreamsUntouched) {
  const std::string shell = find_program("sh").value();
  const ProcessResult run = run_process({shell, "-c", "cat; printf %s \"$0\" >&2; exit 3", "$x *"}, "in", Budget());
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_EQ(run.output, "in");
  EXPECT_EQ(run.errors, "$x *");
  EXPECT_THROW(run_process({find_program("sleep").value(), "1000"}, "", Budget().for_work(1000)), Stopped);
  EXPECT_THROW(run_process({"/no/such/program"}, "", Budget()), InputError);
  EXPECT_FALSE(find_program("no-such-program"));
}

}  // namespace
}  // namespace flatacc
