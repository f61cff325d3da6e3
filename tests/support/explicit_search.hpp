// The oracle of the differential tests: breadth-first search by `fire`, with nothing clever in it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace flatacc::testing {

/// Every configuration of the domain whose values lie between -radius and radius.
std::vector<Configuration> all_configurations(const Model& model, int radius);

/// The successors of a configuration whose values stay within the radius.
std::vector<Configuration> successors(const Model& model, const Configuration& source, int radius);

/// What runs reach while all values stay within the radius.
std::set<Configuration> reachable_within(const Model& model, int radius);

/// Compares a set that is claimed to be post* with explicit search, and describes a difference, or returns "".
/// The set must hold all that runs within `outer` reach. Its points within `inner` must be reached by such runs,
/// or else by runs within three times `outer`.
std::string difference_from_search(const Model& model, const StateSet& set, int inner = 3, int outer = 9);

std::string describe(const Configuration& configuration);
/// The model in a form that helps to understand a failed test.
std::string describe(const Model& model);

}  // namespace flatacc::testing
