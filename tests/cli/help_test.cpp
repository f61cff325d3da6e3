// What the program says when it has no answer, or suspects a mistake.
#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace flatacc {
namespace {

std::string said_about(const std::string& model, const std::string& arguments = "") {
  return testing::shell("flatacc --input-format ca " + arguments + " - 2>&1 <<'END'\n" + model + "\nEND").out;
}

#define EXPECT_SAYS(output, words) EXPECT_PRED_FORMAT2(::testing::IsSubstring, words, output)

TEST(Help, AnUnknownSaysWhatWasTriedIsKnownAndMayHelp) {
  const std::string said = said_about("counters x, y; init: true; transition t: do x += 1, y += x;", "--timeout 0.3");
  for (const char* words : {"open: post*", "  tried  ", "  known  post* ", "--timeout 60", "--never F"}) {
    EXPECT_SAYS(said, words);
  }
}

TEST(Help, WarnsOfLikelyMistakes) {
  EXPECT_SAYS(said_about("counters x; init: x = 1 and x = 2;"), "warning");
  EXPECT_SAYS(said_about("counters x, spare; init: x = 1; transition t: do x -= 1;"),
              "warning: no transition reads or changes 'spare'");
  EXPECT_SAYS(said_about("counters x, y; init: x = 1; transition t: do y -= 1, x += 1;"),
              "warning: the transition 't' never fires");
  EXPECT_SAYS(said_about("counters x; init: true; transition up: do x += 2; transition odd: when x = 3 do x := 0;"),
              "warning: the transition 'odd' never fires");
}

TEST(Help, HasNoWarningForASoundModel) {
  EXPECT_EQ(testing::shell("flatacc examples/mesi.ca --post-star --check").err, "");
}

TEST(Help, SuggestsWhatAMisspeltWordMeans) {
  const std::string model = "counters waiting; init: true;";
  EXPECT_SAYS(said_about(model, "--post-stra"), "did you mean '--post-star'");
  EXPECT_SAYS(said_about(model, "--engine decent"), "did you mean 'descent'");
  EXPECT_SAYS(said_about(model, "--never 'wating = 1'"), "did you mean 'waiting'");
}

}  // namespace
}  // namespace flatacc
