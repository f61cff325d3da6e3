// How sets are spelt, simplified and exported.
#include <gtest/gtest.h>
#include <isl/set.h>
#include <isl/union_set.h>

#include <algorithm>
#include <set>

#include "formats/ca_text.hpp"
#include "formats/isl_text.hpp"
#include "formats/load.hpp"
#include "formats/semilinear.hpp"
#include "formats/written_form.hpp"
#include "presburger/isl_raw.hpp"
#include "report/set_files.hpp"
#include "report/text.hpp"
#include "runtime/errors.hpp"
#include "runtime/subprocess.hpp"
#include "simplify/simplify.hpp"
#include "support/explicit_search.hpp"
#include "support/random_models.hpp"

namespace flatacc {
namespace {

using Table = std::vector<std::pair<const char*, const char*>>;

Document read(const std::string& text) {
  return read_document(text, "test.ca", {}, Budget());
}

Document declare(const std::string& declarations) {
  return read(declarations + " init: true;");
}

StateSet set_of(const Document& document, const std::string& text) {
  return read_condition(document, text, "test", Budget());
}

StateSet random_set(const Model& model, std::uint64_t seed, int depth) {
  Random random(seed);
  StateSet set;
  for (std::size_t i = 0; i < model.locations.size(); ++i) {
    set.push_back(testing::random_formula(random, model.dimension(), depth));
  }
  return set;
}

bool agree(const Model& model, const StateSet& a, const StateSet& b) {
  return std::ranges::all_of(testing::all_configurations(model, 5),
                             [&](const Configuration& point) { return contains(a, point) == contains(b, point); });
}

Result exact(const StateSet& set) {
  return {.post_star = SetResult{{Precision::Exact, set, {"descent", "2 words descend"}}}};
}

/// An even number of the variables is positive: linear as a diagram, and exponential when written out.
Formula parity_diagram(Var count) {
  Formula even = Formula::constant(true);
  Formula odd = Formula::constant(false);
  for (Var x = 0; x < count; ++x) {
    const Formula on = at_least(Term::variable(x), 1);
    std::tie(even, odd) = std::pair((on && odd) || (!on && even), (on && even) || (!on && odd));
  }
  return even;
}

Model counters(int count) {
  Model model;
  for (int i = 0; i < count; ++i) model.variables.push_back({"x" + std::to_string(i)});
  return model;
}

TEST(CaText, SpellsFormulasAsAPersonWould) {
  const Document document = declare("counters x, y, z; integers k; locations p, q, r;");
  for (const auto& [given, expected] : Table{
           {"z - x - y = 0", "x + y = z"},
           {"x - y + 1 = 0", "y = x + 1"},
           {"x >= 0 and k >= 0", "k >= 0"},
           {"x <= 5 and y = 1 and x > 1", "2 <= x <= 5 and y = 1"},
           {"k < 3 or k > 3", "k != 3"},
           {"x <= 0 or y <= 0", "x >= 1 -> y = 0"},
           {"y - x - 1 >= 0", "x < y"},
           {"(2 * x + 1) mod 3 = 0", "x mod 3 = 1"},
           {"x - 3 * (x div 3) <= 1", "x mod 3 <= 1"},
           {"(x + 1) div 2 = y", "y = (x + 1) div 2"},
           {"(x = 1 and y = 2) or (x = 3 and (y = 1 or z = 1))", "x = 1 and y = 2 or x = 3 and (y = 1 or z = 1)"},
           {"x = y and (at p or at r and z = 1)", "x = y and (at p or at r and z = 1)"},
           {"not at q and x = 1", "(at p or at r) and x = 1"},
           {"x < 0", "false"},
       }) {
    EXPECT_EQ(ca_text(document.model, set_of(document, given)), expected);
  }
}

TEST(CaText, LtlReadsBackUnchanged) {
  const Document document = declare("counters x, G;");
  for (const char* text : {"G (x >= 1 -> F \"G\" >= 1)", "(x = 1 U x = 2) U not X x = 3", "G F x = 1 and F G x = 2"}) {
    EXPECT_EQ(ca_text(document.model, read_ltl(document, text, "test", Budget())), text);
  }
}

TEST(CaText, RandomSetsReadBackEqual) {
  const Document document = declare(R"(counters x, "a \"b\""; integers "mod"; locations p, "q r";)");
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const StateSet set = random_set(document.model, seed, 3);
    std::string text;
    for (const std::string& line : ca_lines(document.model, set, 20 + seed)) text += line + "\n";
    ASSERT_TRUE(agree(document.model, set, set_of(document, text))) << text;
  }
}

TEST(Simplify, FindsThePlainForm) {
  const Document document = declare("counters x, y, z; parameters n; locations p, q;");
  for (const auto& [given, expected] : Table{
           {"x = 0 and y = 0 or x = 1 and y = 0 or x = 0 and y = 1", "x + y <= 1"},
           {"x = 1 or x = 2 or 3 <= x <= 1000000000000000000000", "1 <= x <= 1000000000000000000000"},
           {"x - z = 0 and x + y = n and z + y >= n", "x + y = n and y + z = n"},
           {"x mod 6 = 1 or x mod 6 = 4", "x mod 3 = 1"},
           {"x = 0 or y = 0 and z = 0", "x >= 1 -> y + z = 0"},
           {"x > y and y > x", "false"},
           {"x >= y or y >= x", "true"},
           {"at p and x = n and y = 0 or at q and y = n - x", "x + y = n and (at p and y = 0 or at q)"},
       }) {
    EXPECT_EQ(ca_text(document.model, simplified(document.model, set_of(document, given), Budget())), expected);
  }
}

TEST(Simplify, KeepsTheSetWhereverTheWorkEnds) {
  const Model model = declare("counters x, y; integers k; locations p, q;").model;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const StateSet set = random_set(model, seed, 2);
    const Budget budget = seed % 3 == 0 ? Budget().for_work(500 * seed) : Budget();
    ASSERT_TRUE(agree(model, set, simplified(model, set, budget, 2000 * (seed + 1)))) << seed;
  }
}

TEST(TextReport, GivesPrecisionVerdictsAndWitnesses) {
  const Document document = read("counters x; init: x = 0; transition up: do x += 1; transition idle;");
  Result result = exact(set_of(document, "x >= 2"));
  const Witness witness{{0, {0}}, {{{0}, 1000000}, {{0, 1}, 3}}, {0, {1000003}}};
  result.properties = {{.name = "small", .verdict = Verdict::Violated, .origin = {"search"}, .witness = witness},
                       {.name = "hard", .reason = "time limit"}};
  EXPECT_EQ(text_report(document.model, result, {.with_time = false}, Budget()),
            "post*: exact (descent: 2 words descend)\n      x >= 2\n\nsmall: violated (search)\n  start  x = 0\n"
            "  run    up^1000000 (up idle)^3\n  end    x = 1000003\nhard: unknown (time limit)\n");
}

TEST(TextReport, SummarisesWhatDoesNotFit) {
  const Budget spent = Budget().for_work(1);
  const Formula invariant = equal(Term::variable(0) + Term::variable(1), 1);
  const Result long_set = exact({invariant && parity_diagram(10)});
  const std::string summary = text_report(counters(10), long_set, {.screen_rows = 24}, spent);
  EXPECT_NE(summary.find("--full"), std::string::npos);
  EXPECT_NE(summary.find("x0 + x1 = 1"), std::string::npos);
  EXPECT_LE(std::ranges::count(summary, '\n'), 24);
  EXPECT_GT(std::ranges::count(text_report(counters(10), long_set, {.screen_rows = 24, .full = true}, spent), '\n'),
            24);

  const Result endless = exact({parity_diagram(80)});
  EXPECT_NE(text_report(counters(80), endless, {.full = true}, spent).find("--format smt2"), std::string::npos);
  EXPECT_THROW(saved_set_report(counters(80), endless, spent), InputError);
  EXPECT_LT(smt2_report(counters(80), endless, spent).size(), 100'000);
}

TEST(SetFiles, SavedSetReadsBack) {
  const Model model = declare(R"(counters x; integers k; counters "y z"; locations p, q;)").model;
  Result result = exact(random_set(model, 7, 2));
  result.properties = {{.name = "two\nlines", .reason = "time limit"}};
  const Document saved = read(saved_set_report(model, result, Budget()));
  EXPECT_EQ(variable_names(saved.model), variable_names(model));
  EXPECT_TRUE(agree(model, result.post_star->best.set, saved.saved_set.value()));
  EXPECT_THROW(saved_set_report(model, {}, Budget()), InputError);
}

TEST(SetFiles, Z3ReadsTheScript) {
  const auto z3 = find_program("z3");
  if (!z3) GTEST_SKIP() << "z3 is not installed";
  const Document document = declare(R"(counters x, "a|b"; locations p, q;)");
  const Result result = exact(set_of(document, R"(at q and x mod 2 = 1 and "a|b" <= 3)"));
  const std::string question =
      "(assert (distinct $post_star (and (= $location 1) (>= x 0) (= (mod x 2) 1) (<= 0 v1 3)))) (check-sat)";
  EXPECT_EQ(run_process({*z3, "-in"}, smt2_report(document.model, result, Budget()) + question, Budget()).output,
            "unsat\n");
}

TEST(SetFiles, IslReadsRandomSets) {
  const Model model = declare(R"(counters x, Floor; integers "k-1";)").model;
  isl::Context context{Budget()};
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const StateSet set = random_set(model, seed, 2);
    const std::string text = isl_text(model, set);
    isl_set* raw = isl_set_read_from_str(isl::Raw::of(context), text.c_str());
    ASSERT_NE(raw, nullptr) << text;
    const isl::Set written = isl::Raw::adopt(context, raw);
    const isl::Set expected(context, model.dimension(), domain(model) && set[0]);
    ASSERT_TRUE(written.is_subset_of(expected) && expected.is_subset_of(written)) << text;
  }
  const Model located = declare("counters x; locations p, max, r;").model;
  const std::string report = isl_report(located, exact(everywhere(located, Formula::constant(true))), Budget());
  const isl::Owned<isl_union_set, isl_union_set_free> all(
      isl_union_set_read_from_str(isl::Raw::of(context), report.c_str()));
  EXPECT_EQ(isl_union_set_n_set(all.get()), 3) << report;
}

std::set<Point> points_within(const LinearSets& sets, int radius) {
  std::set<Point> points(sets.bases.begin(), sets.bases.end());
  for (std::vector<Point> open = sets.bases; !open.empty();) {
    const Point from = open.back();
    open.pop_back();
    for (Point to : sets.periods) {
      for (std::size_t i = 0; i < to.size(); ++i) to[i] += from[i];
      const bool is_near = std::ranges::all_of(to, [&](const Integer& value) { return abs(value) <= radius; });
      if (is_near && points.insert(to).second) open.push_back(to);
    }
  }
  return points;
}

TEST(Semilinear, AgreesWithEnumeration) {
  const Model model = declare("counters x; integers k;").model;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const StateSet set = within_domain(model, random_set(model, seed, 2));
    std::set<Point> generated;
    for (const LinearSets& sets : to_semilinear(model, set, Budget())) generated.merge(points_within(sets, 25));
    for (const Point& point : generated) ASSERT_TRUE(set[0].evaluate(point)) << seed;
    for (const Configuration& near : testing::all_configurations(model, 4)) {
      ASSERT_EQ(generated.contains(near.values), contains(set, near)) << seed;
    }
  }
}

TEST(Semilinear, TakesHugeConstants) {
  const Document document = declare("counters x, y;");
  const Result result = exact(set_of(document, "x >= 100000000000000000000 and y = 2 * x + 1"));
  EXPECT_TRUE(semilinear_report(document.model, result, Budget())
                  .ends_with("at main\n  base   (100000000000000000000, 200000000000000000001)\n  period (1, 2)\n"));
}

TEST(Semilinear, RefusesPastItsLimits) {
  const Document document = declare("counters x, y, z;");
  const auto convert = [&](const char* text, const SemilinearLimits& limits, const Budget& budget = Budget()) {
    return to_semilinear(document.model, set_of(document, text), budget, limits);
  };
  EXPECT_THROW(convert("x = 1 or y = 1", {.convex_pieces = 1}), InputError);
  EXPECT_THROW(convert("x + y = 20", {.vectors = 10}), InputError);
  EXPECT_THROW(convert("x + y + z = 1000000", {.work = 20'000}), InputError);
  EXPECT_THROW(convert("x + y + z = 1000000", {}, Budget().for_work(20'000)), Stopped);
}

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
