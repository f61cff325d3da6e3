#include "model/semantics.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "model/witness.hpp"
#include "support/explicit_search.hpp"
#include "support/random_models.hpp"

namespace flatacc {
namespace {

TEST(Semantics, ImagesAgreeWithFiring) {
  const Term x = Term::variable(0);
  const Term y = Term::variable(1);
  const Formula box = all_of({at_least(x, -2), at_most(x, 2), at_least(y, -2), at_most(y, 2)});
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    testing::ModelShape shape = testing::random_shape(seed);
    shape.counters = 2;
    shape.transitions = shape.locations = 1;
    const Model model = testing::random_model(shape, seed);
    Random random(seed);
    const Formula set = box && testing::random_formula(random, 2, 1);
    const Formula before = pre_image(model, model.transitions[0], set, Budget());
    const Formula after = post_image(model, model.transitions[0], set, Budget());
    std::set<Configuration> image;
    for (const Configuration& point : testing::all_configurations(model, 4)) {
      const std::vector<Configuration> next = testing::successors(model, point, 4);
      if (set.evaluate(point.values)) image.insert(next.begin(), next.end());
      ASSERT_EQ(before.evaluate(point.values),
                std::ranges::any_of(next, [&](const Configuration& c) { return set.evaluate(c.values); }));
    }
    for (const Configuration& point : testing::all_configurations(model, 4)) {
      ASSERT_EQ(after.evaluate(point.values), image.contains(point)) << seed;
    }
  }
}

TEST(Witness, FoldsRepetitions) {
  const std::vector<Step> steps = {{{0}, 1000, {}}, {{0, 1, 2}, 1, {}}, {{3}, 0, {}}, {{1, 2, 1, 2, 3}, 1, {}}};
  EXPECT_EQ(fold_loops(steps), (std::vector<Step>{{{0}, 1001, {}}, {{1, 2}, 3, {}}, {{3}, 1, {}}}));
}

}  // namespace
}  // namespace flatacc
