// The model as a search sees it: letters, which are the convex cases of its transitions, and loops, which are cycles
// of letters taken any number of times.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "accelerate/move.hpp"
#include "certify/closure.hpp"

namespace flatacc::acceleration {

using LetterId = std::uint32_t;
/// Letters in the order of the search.
using Path = std::vector<LetterId>;

struct Letter {
  TransitionId transition = 0;
  Location from = 0;
  Location to = 0;
  /// When the transition fires in this case, whatever the direction of the search. Chosen values are primed.
  Cube condition;
  std::variant<Translation, Jump> move;

  std::vector<Polyhedron> image(const Polyhedron& before, const Budget& budget) const;
};

struct Loop {
  /// One round.
  Path path;
  /// Either a ray, or the cases of the path's transitive closure.
  std::optional<Ray> ray;
  std::vector<Jump> closure;
};

class Alphabet {
 public:
  Alphabet(const Model& model, Direction direction, isl::Context& context);

  const Model& model() const { return model_; }
  Direction direction() const { return direction_; }
  isl::Context& context() const { return context_; }
  const Budget& budget() const { return context_.budget(); }
  /// Says that each natural variable is at least 0.
  const Polyhedron& domain() const { return domain_; }

  const Letter& operator[](LetterId id) const { return letters_[id]; }
  const std::vector<LetterId>& leaving(Location location) const { return leaving_[location]; }
  /// The transitions in the order in which they fire.
  Word word(const Path& path) const;
  /// The word, with the first case of each transition, if it is a cycle.
  std::optional<Path> cycle(Word word) const;

  /// The acceleration of a cycle, or of a power of it. Null if there is none. It lives as long as the alphabet.
  const Loop* loop(const Path& cycle);

 private:
  void add_letters(TransitionId id);

  const Model& model_;
  Direction direction_;
  isl::Context& context_;
  Polyhedron domain_;
  std::vector<Letter> letters_;
  std::vector<std::vector<LetterId>> leaving_;
  std::map<Path, std::optional<Loop>> loops_;
};

}  // namespace flatacc::acceleration
