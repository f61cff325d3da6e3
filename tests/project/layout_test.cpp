#include <gtest/gtest.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "support/shell.hpp"

namespace flatacc {
namespace {

namespace fs = std::filesystem;

/// The first group of each match.
std::vector<std::string> matches(const fs::path& file, const std::regex& pattern) {
  std::vector<std::string> found;
  std::istringstream lines(testing::read_file(file));
  for (std::string line; std::getline(lines, line);) {
    for (std::sregex_iterator match(line.begin(), line.end(), pattern), end; match != end; ++match) {
      found.push_back((*match)[1]);
    }
  }
  return found;
}

TEST(Layout, IncludesFollowTheLayersOfTheArchitecturePage) {
  const std::vector<std::string> layers = matches("docs/architecture.md", std::regex(R"(^\| `(\w+)` \|)"));
  const auto rank = [&](const std::string& layer) { return std::ranges::find(layers, layer) - layers.begin(); };
  std::istringstream includes(testing::shell(R"(grep -roE '^#include ("\w+/|<boost/spirit)' src grammar)").out);
  const std::regex parts(R"(^(?:src/)?(\w+)/.*["<](\w+)/)");
  int checked = 0;
  for (std::string line; std::getline(includes, line); ++checked) {
    std::smatch match;
    ASSERT_TRUE(std::regex_search(line, match, parts)) << line;
    if (match[2] == "boost") {
      EXPECT_EQ(match[1], "grammar") << line;
    } else {
      EXPECT_LT(rank(match[1]), std::ssize(layers)) << "the page lacks the layer of " << line;
      EXPECT_LE(rank(match[2]), rank(match[1])) << line;
    }
  }
  EXPECT_GT(checked, 0);
}

TEST(Layout, EachLinkOfTheManualLeadsToAFileAndEachPageIsLinked) {
  std::vector<fs::path> pages = {"README.md", "CONTRIBUTING.md"};
  for (const auto& entry : fs::directory_iterator("docs")) pages.push_back(entry.path());
  std::vector<fs::path> linked = {"README.md"};
  for (const fs::path& page : pages) {
    if (page.extension() != ".md") continue;
    for (const std::string& target : matches(page, std::regex(R"(\]\(([\w./-]+\.\w+)[#)])"))) {
      linked.push_back((page.parent_path() / target).lexically_normal());
      EXPECT_TRUE(fs::exists(linked.back())) << page << " links to " << target;
    }
  }
  for (const fs::path& page : pages) EXPECT_NE(std::ranges::find(linked, page), linked.end()) << page;
}

}  // namespace
}  // namespace flatacc
