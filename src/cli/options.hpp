#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/load.hpp"

namespace flatacc::cli {

enum class Format : std::uint8_t { Text, Json, Smt2, Isl, Semilinear, SavedSet };

struct Options {
  std::string model;
  LoadOptions load;

  bool post_star = false;
  std::optional<std::string> pre_star;
  bool check = false;
  std::vector<std::string> never;
  std::vector<std::string> reachable;
  std::vector<std::string> ltl;

  Format format = Format::Text;
  std::string output;
  bool full = false;
  bool stats = false;
  bool quiet = false;

  Limits limits{.seconds = 60, .megabytes = 2000};
  std::string engine = "auto";
  std::uint64_t seed = 0;
  /// Whether the command line names any task.
  bool has_task = false;
};

/// Nothing if it has printed the help or the version. Throws `InputError` on bad usage.
std::optional<Options> parse_options(int count, const char* const* arguments);

}  // namespace flatacc::cli
