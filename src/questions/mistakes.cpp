#include "questions/mistakes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grammar/source.hpp"
#include "logic/prover.hpp"
#include "model/semantics.hpp"

namespace flatacc::inline questions {
namespace {

/// A larger model was generated, and its dead parts are no mistake.
constexpr std::size_t most_typed_transitions = 500;
constexpr std::size_t most_names_listed = 8;
constexpr Work work_on_post_star = 20'000;

void add_phrase(std::vector<std::string> names, const char* of_one, const char* of_many,
                std::vector<std::string>& phrases) {
  if (names.empty()) return;
  const std::size_t total = names.size();
  names.resize(std::min(total, most_names_listed));
  for (std::string& name : names) name = cited(name);
  const std::string rest = total > names.size() ? fmt::format(" and {} more", total - names.size()) : "";
  phrases.push_back(
      fmt::format(fmt::runtime(total == 1 ? of_one : of_many), fmt::format("{}{}", fmt::join(names, ", "), rest)));
}

/// A self-loop at every location has copies of one name, and is dead only if they all are.
std::set<std::string> dead_names(const Model& model, const std::vector<bool>& may_fire) {
  std::set<std::string> names;
  for (const Transition& transition : model.transitions) names.insert(transition.name);
  for (TransitionId t = 0; t < may_fire.size(); ++t) {
    if (may_fire[t]) names.erase(model.transitions[t].name);
  }
  return names;
}

void add_dead(const std::set<std::string>& names, std::vector<std::string>& phrases) {
  add_phrase({names.begin(), names.end()}, "the transition {} never fires", "the transitions {} never fire", phrases);
}

/// The variables that are 0 in every initial configuration.
std::set<Var> initially_zero(const Model& model) {
  std::vector<std::size_t> locations_with_zero(model.dimension());
  std::size_t locations = 0;
  for (const Formula& start : model.initial) {
    if (start.is_false()) continue;
    ++locations;
    std::set<Var> zero;
    for (const Formula& part : conjuncts(start)) {
      const std::optional<Bound> bound = as_bound(part);
      if (bound && bound->upper == 0 && model.variables[bound->variable].is_natural()) zero.insert(bound->variable);
    }
    for (const Var x : zero) ++locations_with_zero[x];
  }
  std::set<Var> zero;
  for (Var x = 0; x < model.dimension(); ++x) {
    if (locations_with_zero[x] == locations) zero.insert(x);
  }
  return zero;
}

/// The least fixpoint of: a transition may fire if its location is reached and it needs no token that never appears.
std::vector<bool> structurally_fireable(const Model& model) {
  std::set<Var> zero = initially_zero(model);
  std::vector<bool> reached;
  for (const Formula& start : model.initial) reached.push_back(!start.is_false());
  std::vector<bool> may_fire(model.transitions.size());
  const auto is_blocked = [&](const Transition& transition) {
    const Formula condition = step_condition(model, transition);
    Substitution emptied;
    for (const Var x : condition.variables()) {
      if (zero.contains(x)) emptied.emplace(x, Term());
    }
    return condition.substitute(emptied).is_false();
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (TransitionId t = 0; t < may_fire.size(); ++t) {
      const Transition& transition = model.transitions[t];
      if (may_fire[t] || !reached[transition.from] || is_blocked(transition)) continue;
      changed = may_fire[t] = reached[transition.to] = true;
      for (const auto& [x, value] : step_effect(model, transition)) zero.erase(x);
    }
  }
  return may_fire;
}

std::vector<std::string> unused_variables(const Model& model, const Request& request) {
  std::vector<bool> used(model.dimension());
  const auto note = [&](const std::vector<Var>& variables) {
    for (const Var x : variables) used[x % model.dimension()] = true;
  };
  for (const Transition& transition : model.transitions) {
    note(transition.guard.variables());
    for (const auto& [x, value] : step_effect(model, transition)) {
      note({x});
      note(value.variables());
    }
  }
  // A variable that only sets the size of another one is used.
  for (const Formula& start : model.initial) {
    for (const Formula& part : conjuncts(start)) {
      if (const std::vector<Var> variables = part.variables(); variables.size() > 1) note(variables);
    }
  }
  for (const Property& property : request.properties) {
    if (const auto* stated = property.as<StateProperty>()) note(all_of(stated->condition).variables());
  }
  std::vector<std::string> names;
  for (Var x = 0; x < model.dimension(); ++x) {
    if (!used[x]) names.push_back(model.variables[x].name);
  }
  return names;
}

bool deserves_warnings(const Model& model) {
  return !model.transitions.empty() && model.transitions.size() <= most_typed_transitions &&
         !std::ranges::all_of(model.initial, &Formula::is_false);
}

}  // namespace

MistakeFinder::MistakeFinder(const Document& document)
    : model_(document.model), may_fire_(model_.transitions.size(), true) {}

std::vector<std::string> MistakeFinder::in_structure(const Request& request) {
  std::vector<std::string> phrases;
  if (!deserves_warnings(model_)) return phrases;
  add_phrase(unused_variables(model_, request), "no transition reads or changes {}",
             "no transition reads or changes {}", phrases);
  may_fire_ = structurally_fireable(model_);
  add_dead(dead_names(model_, may_fire_), phrases);
  return phrases;
}

std::vector<std::string> MistakeFinder::in_post_star(const StateSet& post_star, const Budget& budget) {
  std::vector<std::string> phrases;
  if (!deserves_warnings(model_) || std::ranges::all_of(post_star, &Formula::is_false)) return phrases;
  const std::set<std::string> named = dead_names(model_, may_fire_);
  completes_within(Budget(), budget.for_work(work_on_post_star), [&](const Budget& part) {
    Prover prover;
    // A point that enables one transition mostly enables others too.
    std::vector<std::vector<Point>> points(post_star.size());
    for (TransitionId t = 0; t < may_fire_.size(); ++t) {
      const Transition& transition = model_.transitions[t];
      const Formula enabled = step_condition(model_, transition);
      std::vector<Point>& known = points[transition.from];
      part.spend(1 + known.size() / 16);
      if (!may_fire_[t] || std::ranges::any_of(known, [&](const Point& at) { return enabled.evaluate(at); })) continue;
      std::optional<Point> point =
          prover.find_point(post_star[transition.from] && enabled, 2 * model_.dimension(), part);
      may_fire_[t] = point.has_value();
      if (point) known.push_back(std::move(*point));
    }
  });
  std::set<std::string> dead = dead_names(model_, may_fire_);
  std::erase_if(dead, [&](const std::string& name) { return named.contains(name); });
  add_dead(dead, phrases);
  return phrases;
}

}  // namespace flatacc::inline questions
