// Each separator looks for one atom that holds at the given samples and fails at a point.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "descent/samples.hpp"

namespace flatacc::descent {

/// The change of each variable from one state to the other, as the coefficients of a term.
SmallTerm difference(StateView from, StateView to);

/// An equality or a congruence.
std::optional<Formula> separate_by_lattice(const Samples& samples, std::span<const StateId> chosen, StateView point,
                                           const Budget& budget);

/// An inequality that touches the samples, and whose term does not fall along any of the `directions`.
std::optional<Formula> separate_by_half_space(const Samples& samples, std::span<const StateId> chosen, StateView point,
                                              std::vector<SmallTerm> directions, const Budget& budget);

}  // namespace flatacc::descent
