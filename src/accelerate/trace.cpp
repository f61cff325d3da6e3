#include "accelerate/trace.hpp"

#include <algorithm>
#include <utility>

#include "runtime/errors.hpp"

namespace flatacc::acceleration {
namespace {

template <class Value>
Value required(std::optional<Value> value) {
  if (!value) throw SelfCheckFailed("a point of an accelerated piece has no source");
  return std::move(*value);
}

Step to_step(const Alphabet& alphabet, const Link& link, const Point& point) {
  Step step{alphabet.word(link.path), link.times, {}};
  const Point& later = alphabet.direction() == Direction::Forward ? point : link.source;
  for (const Var chosen : alphabet.model().transitions[step.word.front()].choices) {
    step.choices.emplace(chosen, later[chosen]);
  }
  return step;
}

}  // namespace

Link link_to_parent(const Alphabet& alphabet, const Pieces& pieces, PieceId id, const Point& point) {
  const auto& [parent, letter, loop] = pieces[id].derivation;
  const Polyhedron& before = pieces[*parent].points;
  if (loop != nullptr) {
    const Integer times = required(rounds(before, *loop->ray, point, alphabet.context()));
    return {moved(point, loop->ray->shift, -times), loop->path, times};
  }
  if (const auto* translation = std::get_if<Translation>(&alphabet[letter].move)) {
    return {moved(point, translation->shift, -1), {letter}};
  }
  return {required(source(before, std::get<Jump>(alphabet[letter].move), point, alphabet.context())), {letter}};
}

Witness trace_run(const Alphabet& alphabet, const Pieces& pieces, PieceId id, Point point) {
  Witness run;
  run.start = {pieces[id].location, point};
  for (; pieces[id].derivation.parent; id = *pieces[id].derivation.parent) {
    alphabet.budget().spend();
    Link link = link_to_parent(alphabet, pieces, id, point);
    run.steps.push_back(to_step(alphabet, link, point));
    point = std::move(link.source);
  }
  run.end = {pieces[id].location, std::move(point)};
  if (alphabet.direction() == Direction::Forward) {
    std::swap(run.start, run.end);
    std::ranges::reverse(run.steps);
  }
  return run;
}

}  // namespace flatacc::acceleration
