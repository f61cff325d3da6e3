// What an analysis answers. Everything in it has passed its self-check, and is stated on the user's own model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/property.hpp"
#include "reach/reachability.hpp"

namespace flatacc {

enum class Precision : std::uint8_t { Exact, Under, Over };

struct Approximation {
  Precision precision = Precision::Over;
  StateSet set;  ///< within the domain
  Origin origin;
};

struct SetResult {
  /// The exact set if it is known, or else the more telling bound.
  Approximation best;
  /// The bound from the other side, if the set is not exact and one is known.
  std::optional<Approximation> other;
  /// Why it is not exact, such as "time limit".
  std::string reason;
};

enum class Verdict : std::uint8_t { Holds, Violated, Unknown };

struct PropertyResult {
  std::string name;
  Property::Kind kind = Property::Kind::Never;
  Verdict verdict = Verdict::Unknown;
  Origin origin;       ///< unless it is unknown
  std::string reason;  ///< if it is unknown
  bool vacuous = false;
  std::optional<Witness> witness;
};

struct Result {
  std::optional<SetResult> post_star;
  std::optional<SetResult> pre_star;
  std::vector<PropertyResult> properties;
  std::vector<EngineEffort> efforts;
  double seconds = 0;
};

bool has_violation(const Result& result);
/// A phrase for each thing that was asked and has no exact answer.
std::vector<std::string> open_questions(const Result& result);

}  // namespace flatacc
