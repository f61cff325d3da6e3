// Commands that must not pass in silence, lose a file, or crash for want of something.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "app/cli/options.hpp"
#include "base/errors.hpp"
#include "support/shell.hpp"

namespace flatacc {
namespace {

class Guards : public ::testing::Test {
 protected:
  static constexpr const char* model =
      "counters x, y, unused; init: x = 3; transition t: do x -= 1, y += 1; never many: y > 3;\n";

  Guards() { folder_.write("m.ca", model); }

  testing::ShellResult run(const std::string& command) {
    return testing::shell("cd '" + folder_.path() + "'\n" + command);
  }
  std::string read(const std::string& name) { return testing::read_file(folder_.path(name)); }

  void expect_refusal(const std::string& command, const std::string& cause) {
    const testing::ShellResult result = run(command);
    EXPECT_EQ(result.exit_code, 2) << command;
    EXPECT_NE(result.err.find(cause), std::string::npos) << command << '\n' << result.err;
  }

  testing::Scratch folder_;
};

std::optional<cli::Options> parsed(const std::vector<std::string>& words) {
  std::vector<const char*> arguments = {"flatacc", "m.ca"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  return cli::parse_options(static_cast<int>(arguments.size()), arguments.data());
}

TEST_F(Guards, NoOptionTakesAnEmptyValue) {
  std::istringstream options(run("flatacc --generate fish | grep -E ' -[rx]( |$)' | cut -d' ' -f5").out);
  int count = 0;
  for (std::string name; options >> name; ++count) {
    for (const char* value : {"", " ", "{}"}) EXPECT_THROW(parsed({"--" + name, value}), InputError) << name;
    EXPECT_THROW(parsed({"--" + name + "=", "--quiet"}), InputError) << name;
  }
  EXPECT_GT(count, 20);
  for (const char* name : {"filter", "junit", "json", "report", "timeout"}) {
    expect_refusal(fmt::format("flatacc --suite . --{} ''", name), "empty");
  }
}

TEST_F(Guards, ATaskThatIsNamedIsDone) {
  EXPECT_THROW(parsed({"--check=false"}), InputError);
  EXPECT_EQ(parsed({"--never", "[]", "--never", "[a,b]"})->query.never, std::vector<std::string>({"[]", "[a,b]"}));
  folder_.write("none.xml", "<property-set></property-set>");
  expect_refusal("flatacc m.ca --properties none.xml", "none.xml");
}

TEST_F(Guards, ANumberIsANumber) {
  for (const char* option : {"--timeout", "--memory", "--jobs", "--seed"}) {
    for (const char* value : {"nan", "-nan", "inf", "-1", "true", "1e99", "1s", "99999999999999999999999"}) {
      EXPECT_THROW(parsed({option, value}), InputError) << option << ' ' << value;
    }
  }
  EXPECT_EQ(parsed({"--timeout", "0.5"})->limits.seconds, 0.5);
  EXPECT_EQ(parsed({"--seed", "18446744073709551615"})->query.request.settings.seed, UINT64_MAX);
  expect_refusal("flatacc --suite . --timeout nan", "not a number");
}

TEST_F(Guards, NoOutputIsAnInput) {
  ASSERT_EQ(run("ln -s m.ca soft.ca; ln m.ca hard.ca; ln -s . here\n"
                "flatacc m.ca --post-star -o set.json --certificate proof.json")
                .exit_code,
            0);
  const std::string stored = read("set.json") + read("proof.json");
  for (const char* arguments :
       {"m.ca --post-star -o m.ca", "m.ca --report ./m.ca", "m.ca --convert -o soft.ca", "soft.ca --certificate m.ca",
        "m.ca -o hard.ca", "m.ca -o here/m.ca", "m.ca -o missing/../m.ca", "- --input-format ca -o m.ca < m.ca",
        "m.ca >> m.ca", "m.ca --compare set.json -o set.json", "m.ca --properties set.json --report set.json",
        "m.ca --check --verify proof.json --certificate proof.json", "--suite . --junit m.ca",
        "--suite m.ca --update --json m.ca.baseline"}) {
    expect_refusal(std::string("flatacc ") + arguments, "would overwrite");
  }
  folder_.write("m.ca.expect", "compare \"set.json\";");
  expect_refusal("flatacc --suite m.ca --json set.json", "would overwrite");
  EXPECT_EQ(read("m.ca"), model);
  EXPECT_EQ(read("set.json") + read("proof.json"), stored);
}

TEST_F(Guards, NoTwoOutputsAreOneFile) {
  run("ln -s later dangling");
  for (const char* arguments : {"m.ca -o a --report ./a", "m.ca -o later --certificate dangling",
                                "m.ca --certificate b > b", "--suite . --junit c --json c"}) {
    expect_refusal(std::string("flatacc ") + arguments, "would overwrite");
  }
  EXPECT_EQ(run("flatacc m.ca -o /dev/null --certificate /dev/null").exit_code, 0);
}

TEST_F(Guards, StandardErrorCannotChangeTheAnswer) {
  const std::string command = "flatacc m.ca --check --count --stats --jobs 1 --certificate proof.json ";
  const testing::ShellResult plain = run(command);
  const std::string proof = read("proof.json");
  ASSERT_NE(plain.err.find("warning"), std::string::npos);
  for (const char* redirection : {"2>&-", "2>/dev/full", "<&- 2>&-"}) {
    const testing::ShellResult result = run(command + redirection);
    EXPECT_EQ(result.exit_code, 0) << redirection;
    EXPECT_EQ(result.out + read("proof.json"), plain.out + proof) << redirection;
  }
  EXPECT_EQ(run("flatacc m.ca >&-").exit_code, 2);
}

TEST_F(Guards, ACertificateSaysWhatItLeavesOut) {
  const std::string command = "flatacc m.ca --check --ctl 'AG EF x = 0' --live --bounds --certificate ";
  const std::string omission = "the certificate leaves out ctl1, live, the bounds\n";
  EXPECT_NE(run(command + "proof.json").err.find(omission), std::string::npos);
  EXPECT_EQ(nlohmann::json::parse(read("proof.json"))["left_out"], nlohmann::json({"ctl1", "live", "the bounds"}));
  EXPECT_EQ(run("flatacc m.ca --verify proof.json").exit_code, 0);
  run(command + "proof.smt2");
  EXPECT_TRUE(read("proof.smt2").starts_with("; " + omission));
  EXPECT_EQ(run("flatacc m.ca --certificate proof.json").err.find("leaves out"), std::string::npos);
}

TEST_F(Guards, AReportKeepsTheLimits) {
  folder_.write("bin/dot", "#!/bin/sh\nexec sleep 60\n");
  // The program looks for its own copy of dot first, beside the folder that it is in.
  const testing::ShellResult result =
      run("mkdir -p lib/flatacc/dot && chmod +x bin/dot && mv bin lib/flatacc/dot && mkdir bin\n"
          "cp $(command -v flatacc) bin\n"
          "timeout -s KILL 8 bin/flatacc m.ca --timeout 0.5 --report late.html\n"
          "timeout --foreground -s INT -k 7 0.5 bin/flatacc m.ca --report interrupted.html");
  EXPECT_NE(read("late.html").find("Graphviz was stopped"), std::string::npos) << result.err;
  EXPECT_NE(read("interrupted.html").find("Graphviz was stopped"), std::string::npos) << result.err;
}

// The program and Spot have a C++ runtime each.
TEST_F(Guards, AnExceptionOfSpotIsAReason) {
  std::string cases = "false";
  for (int i = 0; i < 34; ++i) cases += fmt::format(" or (y = {0} and (G F x = 10{0}) and (G F x = 20{0}))", i);
  const testing::ShellResult result = run("flatacc m.ca --ltl 'not (" + cases + ")'");
  if (result.out.find("without Spot") != std::string::npos) GTEST_SKIP() << "built without Spot";
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_NE(result.out.find("Too many acceptance sets"), std::string::npos) << result.out;
}

TEST_F(Guards, FewAddressesGiveAnAnswerOrUnknown) {
  if (run("ulimit -v 800000; flatacc --version").exit_code != 0) GTEST_SKIP() << "sanitizers reserve terabytes";
  folder_.write("endless.ca", "counters x, y; init: true; transition t: do x += 1, y += x; never low: 2 * y < x - 1;");
  for (const int megabytes : {150, 250, 800}) {
    const std::string limited = fmt::format("ulimit -v {}; flatacc ", megabytes << 10);
    EXPECT_EQ(run(limited + "m.ca").exit_code, 0) << megabytes;
    const testing::ShellResult result = run(limited + "endless.ca --post-star --check --timeout 0.3");
    EXPECT_EQ(result.exit_code, 3) << megabytes << result.err;
  }
}

}  // namespace
}  // namespace flatacc
