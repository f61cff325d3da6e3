#include <gtest/gtest.h>

#include "analysis/analysis.hpp"
#include "analysis/relation_task.hpp"
#include "support/class_members.hpp"
#include "support/explicit_search.hpp"

namespace flatacc::testing {
namespace {

TEST(Relation, JoinsEachConfigurationToWhatSearchReachesFromIt) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Document document{.model = random_member(SystemClass::FlatGraph, seed).model()};
    const Result result = analyse(document, {.relation = true}, Budget());
    const auto& [pairs, found] = std::tie(result.relation->pairs, result.relation->set.best);
    ASSERT_EQ(found.precision, Precision::Exact);
    for (const Configuration& source : all_configurations(document.model, 1)) {
      Model restarted = document.model;
      restarted.initial = StateSet(restarted.locations.size());
      restarted.initial[source.location] = equal_to_point(source.values);
      Substitution values;
      for (Var x = 0; x < restarted.dimension(); ++x) {
        values[x] = source.values[x];
        values[restarted.primed(x)] = Term::variable(x);
      }
      StateSet image(restarted.locations.size());
      for (Location pair = 0; pair < pairs.ends.size(); ++pair) {
        const auto [from, to] = pairs.ends[pair];
        if (from == source.location) image[to] = found.set[pair].substitute(values);
      }
      ASSERT_EQ(difference_from_search(restarted, image, 2, 6), "") << describe(restarted);
    }
  }
}

}  // namespace
}  // namespace flatacc::testing
