// Petri nets as their file formats see them: what every reader of nets builds, and every writer starts from.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "model/model.hpp"

namespace flatacc::inline io {

enum class ArcKind : std::uint8_t { Input, Output, Read, Inhibitor, Reset };

/// All the arcs between one place and one transition. A firing takes, then resets, then gives.
struct ArcBundle {
  Integer taken;
  Integer given;
  Integer read;
  /// The transition is disabled from this many tokens on.
  std::optional<Integer> inhibited_from;
  bool resets = false;

  /// Parallel input or output arcs add up. Of parallel tests, the strictest counts.
  void add(ArcKind kind, const Integer& weight);
};

struct PetriNet {
  struct Place {
    std::string name;
    Integer tokens;
    /// No firing may leave more tokens than this.
    std::optional<Integer> capacity;
  };
  struct Event {
    std::string name;
    std::map<Var, ArcBundle> arcs;
  };

  std::vector<Place> places;
  std::vector<Event> transitions;
};

/// Between places that have no capacity.
Transition to_transition(const PetriNet::Event& event);
/// A counter for each place and a transition for each transition, in the same order.
Model to_model(const PetriNet& net, const Budget& budget);

/// A line for `Document::warnings`, if the net has no token and nothing can fire. Process-mining tools save nets so.
std::optional<std::string> no_token_warning(const PetriNet& net, const std::string& file);

}  // namespace flatacc::inline io
