// The tokens that can occur in a coloured net, and the bindings that need no others. If consuming tokens is ignored, a
// transition is a rule of Datalog: its input tuples are joined with the tokens that are known, and its outputs become
// known. Each new token is joined only with those before it, so a binding is met once, and the time is about linear in
// what is found rather than in the product of the variables' classes.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "io/coloured/coloured_net.hpp"
#include "io/formats/load.hpp"

namespace flatacc::inline io::coloured {

struct Support {
  /// By place, sorted. It has the outputs of all the bindings.
  std::vector<std::vector<Token>> tokens;
  /// By transition, sorted. Each satisfies the guard, and lists the colours of the transition's `variables`.
  std::vector<std::vector<std::vector<Colour>>> bindings;
};

enum class Start : std::uint8_t { InitialMarking, AnyMarking };
Start start_of(const LoadOptions& options);

/// This many arcs count as one binding towards the limit of an unfolding.
constexpr std::size_t arcs_per_binding = 10;

/// It has every binding that can fire. Nothing if there are more than `limit` bindings or tokens, or ten times as many
/// arcs, or if the search tries a hundred times as many tokens.
std::optional<Support> whole_support(const ColouredNet& net, Start start, std::size_t limit, const Budget& budget);
/// The initial tokens, and for each token a few random bindings that take it, until about `limit` are found.
Support sampled_support(const ColouredNet& net, std::size_t limit, const Budget& budget);

}  // namespace flatacc::inline io::coloured
