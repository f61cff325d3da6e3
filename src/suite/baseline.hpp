// The exact results of one model, as `--update` records them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/result.hpp"

namespace flatacc::suite {

struct Baseline {
  /// By name, such as "post*": the lines of a formula in the .ca language.
  std::map<std::string, std::vector<std::string>> sets;
  /// Answers that have only one spelling, such as a count.
  std::map<std::string, std::string> values;

  bool is_empty() const { return sets.empty() && values.empty(); }
};

/// Nothing if there is no such file. Throws `InputError` if it is another tool's, or of another version.
std::optional<Baseline> load_baseline(const std::string& path, const Budget& budget);
void save_baseline(const std::string& path, const Baseline& baseline);

/// The `values` that a result has.
std::map<std::string, std::string> exact_values(const Model& model, const Result& result);

}  // namespace flatacc::suite
