#pragma once

#include <map>
#include <optional>
#include <vector>

#include "certify/lasso.hpp"
#include "ltl/fair_system.hpp"
#include "reach/engines.hpp"

namespace flatacc::ltl {

/// For some phases of an automaton, the configurations to consider.
using Regions = std::map<Phase, StateSet>;

/// The automaton that stays within the regions, and may start at any of their phases. These are numbered anew, in
/// order.
Automaton confined(const Automaton& automaton, const Regions& regions);

/// A fair accepted run that ends up in the regions, however far from the initial set they are. Its loop is sought from
/// their smallest configurations, for about `effort` work, and the way there by the engines, for as long again.
std::optional<Lasso> find_deep_lasso(const FairSystem& system, const Automaton& automaton, const Regions& regions,
                                     const std::vector<Engine>& engines, Work effort, const Budget& budget);

}  // namespace flatacc::ltl
