// The sentences that all reports but JSON share.
#pragma once

#include <string>
#include <vector>

#include "analysis/result.hpp"

namespace flatacc {

struct NamedSet {
  const char* name;        ///< "post*"
  const char* identifier;  ///< "post_star"
  const SetResult& result;
};

/// The sets that were asked for.
std::vector<NamedSet> named_sets(const Result& result);

/// One line, such as "post*: exact (descent: 3 words descend to the initial set)". The bound is one of the set's own.
std::string headline(const NamedSet& set, const Approximation& bound);

/// A line for each property, and three more for its witness.
std::string verdict_lines(const Model& model, const Result& result);

}  // namespace flatacc
