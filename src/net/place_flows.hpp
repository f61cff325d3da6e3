// Sparse Gaussian elimination, as in Colom and Silva's computation of a net's flows (Advances in Petri Nets 1990).
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "net/net.hpp"

namespace flatacc::inline net {

/// A basis of the weighted sums of places that none of the effects changes. Each is in lowest terms.
std::vector<Term> place_flows(std::size_t places, std::vector<Arcs> effects, const Budget& budget);

}  // namespace flatacc::inline net
