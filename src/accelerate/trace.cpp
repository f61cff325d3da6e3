#include "accelerate/trace.hpp"

#include <algorithm>
#include <utility>

#include "runtime/errors.hpp"

namespace flatacc::acceleration {
namespace {

constexpr std::size_t most_unfolded_steps = 100'000;

template <class Value>
Value required(std::optional<Value> value) {
  if (!value) throw SelfCheckFailed("a point of an accelerated piece has no source");
  return std::move(*value);
}

Point source_under(const Alphabet& alphabet, LetterId letter, const Polyhedron& before, const Point& after) {
  if (const auto* translation = std::get_if<Translation>(&alphabet[letter].move)) {
    return moved(after, translation->shift, -1);
  }
  return required(source(before, std::get<Jump>(alphabet[letter].move), after, alphabet.context()));
}

Step single_step(const Alphabet& alphabet, LetterId letter, const Point& before, const Point& after) {
  Step step{{alphabet[letter].transition}, 1, {}};
  const Point& later = alphabet.direction() == Direction::Forward ? after : before;
  for (const Var chosen : alphabet.model().transitions[step.word.front()].choices) {
    step.choices.emplace(chosen, later[chosen]);
  }
  return step;
}

/// Appends, last one first, steps along the path from a point of `before` to `after`, and returns that point.
std::optional<Point> retrace(const Alphabet& alphabet, std::span<const LetterId> path, const Polyhedron& before,
                             const Point& after, std::vector<Step>& steps) {
  if (path.empty()) return before.contains(after) ? std::optional(after) : std::nullopt;
  for (const Polyhedron& next : alphabet[path.front()].image(before, alphabet.budget())) {
    if (const std::optional<Point> between = retrace(alphabet, path.subspan(1), next, after, steps)) {
      Point point = source_under(alphabet, path.front(), before, *between);
      steps.push_back(single_step(alphabet, path.front(), point, *between));
      return point;
    }
  }
  return std::nullopt;
}

/// Appends the steps of a loop that leads to `point`, last one first. False if there would be too many.
bool add_rounds(const Alphabet& alphabet, const Loop& loop, const Integer& times, Point point,
                std::vector<Step>& steps) {
  const Word word = alphabet.word(loop.path);
  if (std::ranges::all_of(word, [&](TransitionId id) { return alphabet.model().transitions[id].choices.empty(); })) {
    steps.push_back({word, times, {}});
    return true;
  }
  if (times * word.size() + steps.size() > most_unfolded_steps) return false;
  for (Integer round; round < times; round += 1) {
    const Formula start = equal_to_point(moved(point, loop.ray.shift, -1));
    const Polyhedron before = required(Polyhedron(point.size()).where(conjuncts(start)));
    point = required(retrace(alphabet, loop.path, before, point, steps));
  }
  return true;
}

}  // namespace

Link link_to_parent(const Alphabet& alphabet, const Pieces& pieces, PieceId id, const Point& point) {
  alphabet.budget().spend(1 + point.size() / 64);
  const auto& [parents, letter, loop] = pieces[id].derivation;
  const Polyhedron& before = pieces[parents.front()].points;
  if (letter) return {parents.front(), source_under(alphabet, *letter, before, point), {*letter}};
  if (loop != nullptr) {
    const Integer times = required(rounds(before, loop->ray, point, alphabet.context()));
    return {parents.front(), moved(point, loop->ray.shift, -times), loop->path, times};
  }
  const auto holder = std::ranges::find_if(parents, [&](PieceId one) { return pieces[one].points.contains(point); });
  return {required(holder == parents.end() ? std::nullopt : std::optional(*holder)), point, {}, 0};
}

std::optional<Witness> trace_run(const Alphabet& alphabet, const Pieces& pieces, PieceId id, Point point) {
  Witness run;
  run.start = {pieces[id].location, point};
  while (!pieces[id].derivation.parents.empty()) {
    const auto& [parents, letter, loop] = pieces[id].derivation;
    Link link = link_to_parent(alphabet, pieces, id, point);
    if (letter) run.steps.push_back(single_step(alphabet, *letter, link.source, point));
    if (loop != nullptr && !add_rounds(alphabet, *loop, link.times, point, run.steps)) return std::nullopt;
    id = link.parent;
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
