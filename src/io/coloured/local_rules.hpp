// A net that treats the colours of a class alike, and has at most one of them in a token, is a system of identical
// processes: each colour owns its tokens. This is that system, which no longer depends on the size of the class.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "io/coloured/support.hpp"

namespace flatacc::inline io::coloured {

/// A place and a token, which lacks its owner's colour.
using PlacedToken = std::pair<std::uint32_t, Token>;
/// Each count is positive.
using Holding = std::map<PlacedToken, Integer>;

struct Change {
  Holding taken, given;
  auto operator<=>(const Change&) const = default;
};

/// The colours of one class.
struct Population {
  TypeRef colour_class;
  /// What each starts with, but for those that the initial marking names.
  Holding usual_start;
  std::vector<Holding> named_starts;
};

/// A binding, up to the names of the colours that own tokens.
struct LocalRule {
  /// One of the different colours that it binds.
  struct Party {
    std::size_t population;
    std::size_t label;  ///< which of the labels stands for it
    Change change;
  };

  std::uint32_t transition = 0;
  /// By variable. That of a party is empty, and one that repeats an earlier variable's party is `=` and its position.
  std::vector<std::string> labels;
  Change shared;
  std::vector<Party> parties;
  /// By population: what happens to each colour that is no party.
  std::vector<Change> of_the_others;
};

struct LocalSystem {
  struct Place {
    std::optional<std::size_t> population;  ///< of the owners of its tokens, unless they are shared
    Sort sort;                              ///< without the owner's class
    std::vector<Token> tokens;              ///< that may occur, sorted
  };

  std::vector<Population> populations;
  std::vector<Place> places;
  Holding shared_start;
  std::vector<LocalRule> rules;
};

/// Throws an `InputError` that says why, if the net does not treat the classes so or has more than `limit` rules.
LocalSystem local_system(const ColouredNet& net, std::span<const TypeRef> classes, Start start, std::size_t limit,
                         const Budget& budget);

[[noreturn]] void refuse_to_count(const FiniteType& colour_class, const std::string& cause);

}  // namespace flatacc::inline io::coloured
