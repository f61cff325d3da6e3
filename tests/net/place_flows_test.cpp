#include "net/place_flows.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "net/affine_hull.hpp"

namespace flatacc {
namespace {

TEST(PlaceFlows, SpanWhatTheAffineHullLeavesConstant) {
  constexpr Place places = 9;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    std::vector<Arcs> effects(random.below(places + 2));
    AffineHull hull(places);
    hull.add_point(Point(places));
    for (Arcs& effect : effects) {
      for (Place place = 0; place < places; ++place) {
        if (random.one_in(3)) effect.push_back({place, random.between(1, 4) * (random.one_in(2) ? 1 : -1)});
      }
      hull.add_direction(weighted_sum(effect));
    }

    const std::vector<Term> flows = place_flows(places, effects, Budget());
    AffineHull spanned(places);
    spanned.add_point(Point(places));
    for (const Term& flow : flows) {
      EXPECT_EQ(flow.content(), 1) << seed;
      spanned.add_direction(flow);
      for (const Arcs& effect : effects) {
        Integer change;
        for (const auto& [place, tokens] : effect) change += flow.coefficient(place) * tokens;
        EXPECT_EQ(change, 0) << seed;
      }
    }
    EXPECT_EQ(flows.size(), hull.equalities().size()) << seed;
    EXPECT_EQ(flows.size(), places - spanned.equalities().size()) << seed;
  }
}

}  // namespace
}  // namespace flatacc
