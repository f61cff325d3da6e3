#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/request.hpp"
#include "formats/load.hpp"

namespace flatacc::cli {

enum class Format : std::uint8_t { Text, Json, Smt2, Isl, Semilinear, SavedSet, Mcc };

struct Options {
  std::string model;
  LoadOptions load;

  /// The tasks and choices that need nothing from the model. The others follow, as they were typed.
  Request request;
  std::optional<std::string> pre_star;
  bool check = false;
  std::vector<std::string> never;
  std::vector<std::string> reachable;
  std::vector<std::string> ltl;
  std::vector<std::string> property_files;
  bool deadlock = false;
  bool flatten = false;
  bool convert = false;

  Format format = Format::Text;
  std::string output;
  bool full = false;
  bool stats = false;
  bool quiet = false;

  Limits limits{.seconds = 60, .megabytes = 2000};
  /// Whether the command line names any task.
  bool has_task = false;

  /// Whether `output` gets a model, and not the answer.
  bool writes_model() const { return convert || flatten || request.reduction; }
};

/// Nothing if it has printed the help or the version. Throws `InputError` on bad usage.
std::optional<Options> parse_options(int count, const char* const* arguments);

}  // namespace flatacc::cli
