// A symmetric net, with its terms in a normal form. Products of sorts are flat, so a token is a list of colours and a
// variable holds one colour. An arc is a sum of tuples, and of differences of such sums.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/model.hpp"
#include "model/provenance.hpp"

namespace flatacc::inline io::coloured {

/// A position in a colour class.
using Colour = std::uint32_t;
/// A value for each variable of the net, or `unbound`.
using Binding = std::vector<Colour>;
constexpr Colour unbound = ~Colour{0};
/// The colours of a token as the digits of one number, of which the last changes fastest.
using Token = std::uint64_t;

/// The classes of a token's colours. A plain token has none.
using Sort = std::vector<TypeRef>;
constexpr std::int64_t largest_sort = std::int64_t{1} << 62;
Colour size_of(const FiniteType& colour_class);
Integer size_of(const Sort& sort);

/// A term for one colour of a tuple, or for each colour of its class.
struct Component {
  enum class Kind : std::uint8_t { Constant, Variable, All };

  Kind kind = Kind::Constant;
  Colour class_size = 1;
  /// The constant, or how many successors lead from the variable's colour to this one.
  Colour offset = 0;
  std::uint32_t variable = 0;

  /// `unbound` if its variable is. It is not `All`.
  Colour value(const Binding& binding) const {
    if (kind == Kind::Constant) return offset;
    return binding[variable] == unbound ? unbound : (binding[variable] + offset) % class_size;
  }
  bool operator==(const Component&) const = default;
};

struct Summand {
  Integer count = 1;
  std::vector<Component> tuple;

  /// How many different tokens it stands for.
  Integer breadth() const;
};

struct Difference;

struct Multiset {
  std::vector<Summand> summands;
  std::vector<Difference> differences;

  void add(Multiset other);
  /// The number of its summands, and that of the tokens that they stand for, those in differences included.
  std::size_t length() const;
  Integer breadth() const;
};

/// No token's count falls below 0.
struct Difference {
  Multiset minuend, subtrahend;
};

/// Each tuple of the one, followed by each tuple of the other.
Multiset product(const Multiset& left, const Multiset& right);

/// Sorted by token, each with a positive count.
using Bag = std::vector<std::pair<Token, Integer>>;
/// All its variables are bound.
Bag evaluate(const Multiset& multiset, const Binding& binding);
void decode(Token token, std::span<const Colour> class_sizes, std::span<Colour> colours);
/// The counter for the tokens of one colour in a place.
Variable element_of(const std::string& place, const Sort& sort, Token token);

struct Guard {
  enum class Kind : std::uint8_t { And, Not, Equal, Less };

  Kind kind = Kind::And;
  std::vector<Guard> operands;
  Component left, right;
};

enum class Truth : std::uint8_t { False, Open, True };
/// It is `Open` only if some variable is unbound.
Truth truth_of(const Guard& guard, const Binding& binding);

struct ColouredNet {
  struct Place {
    std::string name;
    Sort sort;
    Multiset marking;
  };
  struct Arc {
    std::uint32_t place = 0;
    Multiset tokens;
  };
  struct Event {
    std::string name;
    Guard guard;
    std::vector<Arc> inputs, outputs;

    /// Those that it mentions, sorted.
    std::vector<std::uint32_t> variables() const;
  };

  /// The class of each variable.
  std::vector<TypeRef> variables;
  std::vector<Place> places;
  std::vector<Event> transitions;
  /// Those of which some term takes a successor or a predecessor, or compares two colours by their order.
  std::set<TypeRef> ordered_classes;
  /// The names of the classes and of their colours.
  Provenance names;
};

}  // namespace flatacc::inline io::coloured
