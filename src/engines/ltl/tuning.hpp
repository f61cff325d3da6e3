#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/budget.hpp"
#include "base/tuning.hpp"

namespace flatacc::ltl::tuning {

// Rounds.
/// Days of work.
constexpr unsigned most_rounds = 18;
constexpr std::size_t growth_per_round = 3;
constexpr Knob<Work> delay_of_diagrams{50'000, 0, 100'000, "a search answers most formulas before a diagram is built"};
constexpr Knob<std::int32_t> tokens_of_a_wide_diagram{100, 10, 1'000, "a node has an edge for each value"};
constexpr Knob<Work> delay_of_lemmas{200'000, 0, 400'000, "a small protocol has its post* by then"};
constexpr Knob<Work> first_invariance{100'000, 20'000, 200'000, "a question of safety has to start z3"};

// Concrete search.
constexpr Knob<std::size_t> first_edges{3000, 300, 6000, "most counterexamples lie near the start"};
constexpr Knob<std::size_t> most_starts{4096, 64, 8192, "a violation seldom needs a large initial configuration"};
constexpr Knob<unsigned> first_reduced_round{2, 0, 3, "reductions take longer to set up than a small search takes"};
constexpr Knob<Work> least_work_on_reductions{20'000, 5'000, 40'000, "enough for the symmetries of a small model"};
constexpr Knob<unsigned> first_sharing_round{2, 0, 3, "before that, to find a lasso costs less than to replay one"};
constexpr Knob<std::size_t> smallest_swarm_search{128, 16, 256, "a smaller search costs more to set up than to make"};
constexpr Knob<std::size_t> largest_swarm_search{1 << 20, 1 << 10, 1 << 21, "a larger search is no longer one of many"};
constexpr Knob<std::size_t> ratio_of_swarm_searches{8, 2, 16, "each size of search takes the same time"};
constexpr Knob<std::uint64_t> longest_period_exponent{14, 1, 20, "a bias must last while it piles up tokens"};
constexpr Knob<std::size_t> longest_pumped_loop{1024, 64, 2048, "a longer loop is costly to check"};
constexpr Knob<std::size_t> most_loops_tried{6, 2, 12, "each loop that might be pumped is a question to z3"};
constexpr Knob<std::size_t> edges_for_a_sequel{10'000, 1'000, 20'000, "almost any way to go on is fair"};

// Sets.
constexpr Knob<Work> first_sets{150'000, 50'000, 300'000, "enough for the closures of a small protocol"};
constexpr Knob<std::int32_t> largest_finite_value{2000, 100, 4000, "a system with larger values is likely infinite"};
constexpr Knob<Work> closures_per_attempt{6, 2, 12, "one closure that fails must leave work for the others"};
constexpr Knob<std::size_t> most_points_kept{16, 0, 64, "to try more takes as long as to ask z3"};
/// From this round on, an attempt that ends in time without an answer is the last.
constexpr unsigned last_round_of_doubt = 4;

/// What an amount has grown to by a round.
constexpr std::size_t grown(std::size_t amount, unsigned round) {
  for (round = std::min(round, most_rounds); round > 0; --round) amount *= growth_per_round;
  return amount;
}

inline Work work_of(unsigned round, const Budget& budget) {
  return grown(first_sets(budget), round);
}
constexpr std::size_t splits_of(unsigned round) {
  return std::size_t{8} << std::min(round, last_round_of_doubt);
}

}  // namespace flatacc::ltl::tuning
