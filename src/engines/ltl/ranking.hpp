#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engines/ltl/fair_system.hpp"
#include "engines/ltl/invariant_solver.hpp"
#include "model/ranking.hpp"

namespace flatacc::ltl {

/// The steps by one transition from one cell of an abstraction to another.
struct Arc {
  std::uint32_t source;
  std::uint32_t target;
  TransitionId transition;  ///< may be `stutter`
  Location location;        ///< of the source
  Formula condition;        ///< on the values before the step, and on those that it chooses
  Point sample;             ///< of the condition
};

struct RankedArcs {
  Ranking ranking;
  std::vector<std::size_t> finite;  ///< the places of the arcs that no run through these arcs takes for ever; not empty
  std::map<std::uint32_t, Integer> offsets;  ///< by cell, and not negative; 0 for one that is not listed
};

std::optional<RankedArcs> find_ranking(std::span<const Arc* const> arcs, InvariantSolver& solver);

}  // namespace flatacc::ltl
