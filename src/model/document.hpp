#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "model/property.hpp"

namespace flatacc {

/// All that a model file states.
struct Document {
  Model model;
  std::map<std::string, Integer> constants;
  std::vector<Property> properties;
  std::vector<Fairness> fairness;
  /// For standard error: each is one complete line.
  std::vector<std::string> warnings;
};

}  // namespace flatacc
