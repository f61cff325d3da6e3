// Opens the page of --report in headless Chromium, and works its controls.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "support/shell.hpp"

namespace flatacc {
namespace {

constexpr const char* page_helpers = R"(
const get = (id) => document.getElementById(id);
const choose = (id, value) => { get(id).value = value; get(id).dispatchEvent(new Event('input', {bubbles: true})); };
const dots = () => [...document.querySelectorAll('#grid .in')].map((dot) => dot.dataset.at).join(' ');
const values = () => [...get('values').rows].map((row) => row.cells[0].textContent + '=' + row.cells[1].textContent).join(' ');
)";

class Page : public ::testing::Test {
 protected:
  void SetUp() override {
    if (testing::shell("command -v chromium").exit_code != 0) GTEST_SKIP() << "chromium is not on PATH";
  }

  /// What a script returns when it is run on the page of a model.
  nlohmann::json evaluate(const std::string& model, const std::string& script) {
    const std::string path = scratch_.path("page.html");
    testing::shell(fmt::format("flatacc '{}' --report '{}'", scratch_.write("model.ca", model), path));
    scratch_.write("page.html",
                   fmt::format("{}<script>{}\ndocument.title = 'seen ' + encodeURIComponent(JSON.stringify("
                               "(() => {{ {} }})()));</script>",
                               testing::read_file(path), page_helpers, script));
    const testing::ShellResult browser = testing::shell(
        fmt::format("seen=$(chromium --headless {} --disable-gpu --no-first-run --disable-background-networking "
                    "--disable-component-update --disable-sync --user-data-dir='{}' --dump-dom 'file://{}' |"
                    "sed -n 's/.*<title>seen \\([^<]*\\)<.*/\\1/p')\nprintf '%b' \"${{seen//%/\\\\x}}\"",
                    geteuid() == 0 ? "--no-sandbox" : "", scratch_.path("profile"), path));
    return nlohmann::json::parse(browser.out);
  }

 private:
  testing::Scratch scratch_;
};

TEST_F(Page, PlotsTheSetAndStepsThroughAWitness) {
  const auto seen = evaluate(
      "counters x, y, z; parameters n; init: x = n; transition move: do x -= 1, y += 2, z += 1; never far: y = 4;", R"(
      choose('slider-3', 2);
      const plots = [dots()];
      choose('up', 2);
      plots.push(dots());
      const frames = [values()];
      get('next').click();
      frames.push(values());
      return {plots, frames, fired: document.querySelector('#diagram .fired text').textContent,
              verdict: document.querySelector('#verdicts .badge').textContent,
              loaded: performance.getEntriesByType('resource').length};)");
  EXPECT_EQ(seen["plots"], nlohmann::json({"0,4 1,2 2,0", "0,2 1,1 2,0"}));
  EXPECT_EQ(seen["frames"], nlohmann::json({"x=2 y=0 z=0 n=2", "x=1 y=2 z=1 n=2"}));
  EXPECT_EQ(seen["fired"], "move");
  EXPECT_EQ(seen["verdict"], "violated");
  EXPECT_EQ(seen["loaded"], 0);
}

TEST_F(Page, KeepsNamesAsText) {
  const auto seen = evaluate(R"(counters "</script><b>", "a|b&amp;"; init: "</script><b>" = 1;
      transition "<b>t": do "</script><b>" -= 1, "a|b&amp;" += 1; never "<b>p": "a|b&amp;" = 1;)",
                             R"(return {bold: document.querySelectorAll('b').length, values: values(),
                                        property: document.querySelector('#verdicts th').textContent};)");
  EXPECT_EQ(seen["bold"], 0);
  EXPECT_EQ(seen["values"], "</script><b>=1 a|b&amp;=0");
  EXPECT_EQ(seen["property"], "<b>p");
}

}  // namespace
}  // namespace flatacc
