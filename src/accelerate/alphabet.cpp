#include "accelerate/alphabet.hpp"

#include <algorithm>
#include <utility>

#include "accelerate/loop.hpp"
#include "accelerate/projection.hpp"
#include "model/semantics.hpp"

namespace flatacc::acceleration {

std::vector<Polyhedron> Letter::image(const Polyhedron& before, const Budget& budget) const {
  return std::visit([&](const auto& one) { return acceleration::image(before, one, budget); }, move);
}

Alphabet::Alphabet(const Model& model, Direction direction, isl::Context& context)
    : model_(model),
      direction_(direction),
      context_(context),
      domain_(*Polyhedron(model.dimension()).where(conjuncts(flatacc::domain(model)))),
      leaving_(model.locations.size()) {
  for (TransitionId id = 0; id < model.transitions.size(); ++id) add_letters(id);
}

void Alphabet::add_letters(TransitionId id) {
  const Transition& transition = model_.transitions[id];
  const bool forward = direction_ == Direction::Forward;
  const std::optional<Shift> shift = displacement(transition);
  std::vector<Var> written;
  Cube from_domain;
  Cube effect;
  for (const auto& [variable, value] : step_effect(model_, transition)) {
    written.push_back(variable);
    if (!shift) effect.push_back(equal(Term::variable(model_.primed(variable)), value));
    if (!forward) domain_.describe_bounds(variable, from_domain);
  }
  for (Cube& condition : convex_cases(step_condition(model_, transition) && all_of(from_domain))) {
    budget().spend(1 + condition.size() + written.size());
    Letter letter{id, transition.from, transition.to, std::move(condition), {}};
    if (!forward) std::swap(letter.from, letter.to);
    if (shift) {
      const Translation translation{letter.condition, *shift};
      letter.move = forward ? translation : translation.reversed();
    } else {
      const Cube relation = conjuncts(all_of(letter.condition) && all_of(effect));
      letter.move = (forward ? Jump::along : Jump::against)(relation, written, model_.dimension());
    }
    leaving_[letter.from].push_back(letters_.size());
    letters_.push_back(std::move(letter));
  }
}

Word Alphabet::word(const Path& path) const {
  Word word;
  for (const LetterId id : path) word.push_back(letters_[id].transition);
  if (direction_ == Direction::Backward) std::ranges::reverse(word);
  return word;
}

std::optional<Path> Alphabet::cycle(Word word) const {
  if (direction_ == Direction::Backward) std::ranges::reverse(word);
  Path path;
  for (const TransitionId transition : word) {
    const auto letter = std::ranges::lower_bound(letters_, transition, {}, &Letter::transition);
    if (letter == letters_.end() || letter->transition != transition) return std::nullopt;
    if (!path.empty() && letters_[path.back()].to != letter->from) return std::nullopt;
    path.push_back(letter - letters_.begin());
  }
  if (path.empty() || letters_[path.back()].to != letters_[path.front()].from) return std::nullopt;
  return path;
}

void Alphabet::count_bytes(const Path& cycle, const std::optional<Loop>& loop) {
  constexpr std::size_t bytes_per_entry = 256;
  bytes_ += cycle.size() * sizeof(LetterId) + bytes_per_entry * (loop ? 2 + loop->ray.twice.size() : 1);
}

const Acceleration& Alphabet::acceleration_of(const Path& cycle) {
  budget().spend();
  auto known = accelerations_.find(cycle);
  if (known == accelerations_.end()) {
    known = accelerations_.emplace(cycle, accelerate_cycle(*this, cycle)).first;
    count_bytes(cycle, known->second.loop);
  }
  return known->second;
}

const Loop* Alphabet::loop(const Path& cycle) {
  const std::optional<Loop>& found = acceleration_of(cycle).loop;
  return found ? &*found : nullptr;
}

const Loop* Alphabet::partial_loop(const Path& cycle, const Shift& shift) {
  auto known = partial_loops_.find({cycle, shift});
  if (known == partial_loops_.end()) {
    known = partial_loops_.emplace(std::pair(cycle, shift), accelerate_shift(*this, cycle, shift)).first;
    count_bytes(cycle, known->second);
  }
  return known->second ? &*known->second : nullptr;
}

const Loop* Alphabet::loop(const Path& cycle, const Point& before, const Point& after) {
  if (acceleration_of(cycle).is_periodic) return loop(cycle);
  Shift shift;
  for (Var x = 0; x < before.size(); ++x) {
    if (before[x] != after[x]) shift.push_back({x, after[x] - before[x]});
  }
  // A chosen value is likelier to be free to stay than to keep changing by the same amount.
  Shift steady = shift;
  for (const LetterId id : cycle) {
    const std::vector<Var>& chosen = model_.transitions[letters_[id].transition].choices;
    std::erase_if(steady, [&](const Monomial& change) { return std::ranges::binary_search(chosen, change.variable); });
  }
  const Loop* found = partial_loop(cycle, steady);
  return found != nullptr ? found : partial_loop(cycle, shift);
}

}  // namespace flatacc::acceleration
