#include "logic/formula.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "logic/isl_set.hpp"
#include "logic/prover.hpp"
#include "logic/quantifiers.hpp"
#include "logic/smtlib.hpp"
#include "support/random_models.hpp"

namespace flatacc {
namespace {

const Term x = Term::variable(0);
const Term y = Term::variable(1);

std::vector<Point> square(int radius) {
  std::vector<Point> points;
  for (int a = -radius; a <= radius; ++a) {
    for (int b = -radius; b <= radius; ++b) points.push_back({a, b});
  }
  return points;
}

Formula in_square(int radius) {
  return all_of({at_least(x, -radius), at_most(x, radius), at_least(y, -radius), at_most(y, radius)});
}

Formula seeded_formula(std::uint64_t seed) {
  Random random(seed);
  return testing::random_formula(random, 2, 3);
}

TEST(Integer, CrossesTheWordSizeInBothDirections) {
  const Integer largest = std::numeric_limits<std::int64_t>::max();
  EXPECT_EQ((largest + 1).to_string(), "9223372036854775808");
  EXPECT_EQ((largest + 1 - 1).to_int64(), largest.to_int64());
  EXPECT_EQ(floor_div(-largest * largest - 1, largest), -largest - 1);
  EXPECT_EQ(gcd(largest * 6, largest * 4), largest * 2);
  EXPECT_LT(-largest * 2, -largest);
  EXPECT_EQ(Integer(~std::uint64_t{0}), largest * 2 + 1);
  EXPECT_FALSE(Integer::parse("12x"));
}

TEST(Integer, AddsAProductAsTheOperatorsDo) {
  const Integer largest = std::numeric_limits<std::int64_t>::max();
  const std::vector<Integer> values = {0, -1, 3, largest, -largest - 1, largest * 2, floor_div(largest, 3)};
  for (const Integer& start : values) {
    for (const Integer& a : values) {
      for (const Integer& b : values) {
        Integer sum = start;
        sum.add_product(a, b);
        EXPECT_EQ(sum, start + a * b);
      }
    }
  }
}

TEST(Term, DivisionRoundsDown) {
  for (int value = -9; value <= 9; ++value) {
    const Point point = {value};
    EXPECT_EQ(floor_div(2 * x + 7, 6).evaluate(point), (2 * value + 7 + 60) / 6 - 10);
    EXPECT_EQ(mod(x, 4).evaluate(point), (value + 40) % 4);
  }
}

TEST(Formula, CubesAndSubstitutionAgreeWithEvaluation) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Formula formula = seeded_formula(seed);
    std::vector<Formula> cubes;
    const auto normal_form = to_cubes(formula, 100'000);
    for (const Cube& cube : *normal_form) cubes.push_back(all_of(cube));
    const Formula flat = any_of(cubes);
    const Formula moved = formula.substitute({{0, y + 1}, {1, mod(x, 2)}});
    for (const Point& point : square(3)) {
      ASSERT_EQ(flat.evaluate(point), formula.evaluate(point)) << seed;
      ASSERT_EQ(moved.evaluate(point), formula.evaluate(Point{point[1] + 1, mod(point[0], 2)})) << seed;
    }
  }
}

TEST(Formula, SurvivesTheRoundTripThroughIsl) {
  isl::Context context{Budget()};
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Formula formula = seeded_formula(seed);
    const Formula back = isl::Set(context, 2, formula).coalesce().to_formula();
    for (const Point& point : square(4)) ASSERT_EQ(back.evaluate(point), formula.evaluate(point)) << seed;
  }
}

TEST(Quantifiers, AgreeWithEnumeration) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Formula formula = seeded_formula(seed) && in_square(4);
    const Formula projected = exists(std::vector<Var>{1}, formula, Budget());
    for (int a = -5; a <= 5; ++a) {
      const bool expected =
          std::ranges::any_of(square(4), [&](const Point& p) { return p[0] == a && formula.evaluate(p); });
      ASSERT_EQ(projected.evaluate(Point{a}), expected) << seed;
    }
  }
}

TEST(Prover, AgreesWithEnumeration) {
  Prover prover;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Formula formula = seeded_formula(seed) && seeded_formula(seed + 1000) && in_square(3);
    const Budget budget = seed % 2 == 0 ? Budget() : Budget().for_work(100'000'000);
    const std::optional<Point> found = prover.find_point(formula, 2, budget);
    ASSERT_EQ(found.has_value(), std::ranges::any_of(square(3), [&](const Point& p) { return formula.evaluate(p); }));
    ASSERT_TRUE(!found || formula.evaluate(*found)) << seed;
  }
}

TEST(Smtlib, BindsSharedSubformulas) {
  const std::vector<std::string> names = {"x", "y"};
  const Formula shared = at_least(x, y + 1) || at_most(y, -2);
  EXPECT_EQ(to_smtlib((shared && equal(x, 0)) || !shared, names),
            "(let (($0 (or (>= x (+ y 1)) (<= y (- 2))))) (or (and $0 (= x 0)) (not $0)))");
}

}  // namespace
}  // namespace flatacc
