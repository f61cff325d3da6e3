// Runs every `$ ` line of every console block in the manual. The lines below a command must appear in its output,
// in order; `...` stands for anything.
#include <gtest/gtest.h>

#include <sstream>

#include "support/shell.hpp"

namespace flatacc {
namespace {

namespace fs = std::filesystem;

/// Which engine wins a race decides the argument, the run and whether an answer is checked. One job fixes the winner.
constexpr const char* prologue = "exec 2>&1\nflatacc() { command flatacc \"$@\" --jobs 1; }\n";

struct Example {
  std::string command;
  std::string shown;
};

std::vector<Example> examples_in(const std::string& page) {
  std::vector<Example> examples;
  std::istringstream lines(testing::read_file(page));
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_block && line.starts_with("$ ")) {
      examples.push_back({line.substr(2), ""});
    } else if (in_block && !examples.empty()) {
      examples.back().shown += line + "...";
    }
  }
  return examples;
}

/// The first fragment of `shown` that the output lacks, or "".
std::string missing_fragment(const std::string& shown, const std::string& output) {
  std::size_t position = 0;
  for (std::size_t start = 0, end = 0; (end = shown.find("...", start)) != std::string::npos; start = end + 3) {
    std::string fragment = shown.substr(start, end - start);
    fragment.erase(0, fragment.find_first_not_of(' '));
    position = output.find(fragment, position);
    if (position == std::string::npos) return fragment;
    position += fragment.size();
  }
  return "";
}

std::vector<std::string> pages() {
  std::vector<std::string> found = {"README.md"};
  for (const auto& entry : fs::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  return found;
}

TEST(Docs, EveryCommandDoesWhatItsPageShows) {
  int commands = 0;
  for (const std::string& page : pages()) {
    // Commands may write files, so they run beside a copy of the examples.
    const testing::Scratch scratch;
    fs::copy("examples", scratch.path("examples"), fs::copy_options::recursive);
    for (const auto& [command, shown] : examples_in(page)) {
      const testing::ShellResult result = testing::shell(prologue + ("cd '" + scratch.path() + "'\n") + command);
      const bool shows_an_error = shown.find("error") != std::string::npos;
      const int code = result.exit_code;
      EXPECT_TRUE(code == 0 || code == 1 || code == 3 || (code == 2 && shows_an_error)) << command << '\n'
                                                                                        << result.out;
      EXPECT_EQ(missing_fragment(shown, result.out), "") << page << ": " << command << '\n' << result.out;
      ++commands;
    }
  }
  EXPECT_GT(commands, 0);
}

}  // namespace
}  // namespace flatacc
