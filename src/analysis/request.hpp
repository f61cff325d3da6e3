#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/property.hpp"

namespace flatacc {

/// What to find out about a model. Tasks combine, and share their work.
struct Request {
  bool post_star = false;
  std::optional<StateSet> pre_star;
  std::vector<Property> properties;

  /// One of `engine_names`.
  std::string engine = "auto";
  std::uint64_t seed = 0;
};

}  // namespace flatacc
