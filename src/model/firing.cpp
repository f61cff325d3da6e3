// The part of semantics.hpp that is about single configurations.
#include <algorithm>

#include "model/semantics.hpp"

namespace flatacc::inline model {
namespace {

bool guard_allows(const Model& model, const Transition& transition, const Point& values, const Choices& choices) {
  if (choices.size() != transition.choices.size()) return false;
  if (choices.empty()) return transition.guard.evaluate(values);
  Point both = values;
  both.resize(2 * model.dimension());
  for (const Var variable : transition.choices) {
    const auto chosen = choices.find(variable);
    if (chosen == choices.end()) return false;
    both[model.primed(variable)] = chosen->second;
  }
  return transition.guard.evaluate(both);
}

using Assignments = std::vector<std::pair<Var, Integer>>;

/// Nothing if the step is not allowed.
std::optional<Assignments> assignments_of(const Model& model, const Transition& transition, const Configuration& source,
                                          const Choices& choices) {
  if (source.location != transition.from || !guard_allows(model, transition, source.values, choices)) {
    return std::nullopt;
  }
  Assignments made;
  made.reserve(transition.updates.size() + choices.size());
  for (const auto& [variable, term] : transition.updates) made.emplace_back(variable, term.evaluate(source.values));
  made.insert(made.end(), choices.begin(), choices.end());
  const auto is_allowed = [&](const auto& one) {
    return one.second.sign() >= 0 || !model.variables[one.first].is_natural();
  };
  return std::ranges::all_of(made, is_allowed) ? std::optional(std::move(made)) : std::nullopt;
}

void assign(Assignments assignments, Point& values) {
  for (auto& [variable, value] : assignments) values[variable] = std::move(value);
}

}  // namespace

std::optional<Configuration> fire(const Model& model, const Transition& transition, const Configuration& source,
                                  const Choices& choices) {
  std::optional<Assignments> assignments = assignments_of(model, transition, source, choices);
  if (!assignments) return std::nullopt;
  Configuration target{transition.to, source.values};
  assign(std::move(*assignments), target.values);
  return target;
}

bool fire_in_place(const Model& model, const Transition& transition, Configuration& configuration,
                   const Choices& choices) {
  std::optional<Assignments> assignments = assignments_of(model, transition, configuration, choices);
  if (!assignments) return false;
  configuration.location = transition.to;
  assign(std::move(*assignments), configuration.values);
  return true;
}

}  // namespace flatacc::inline model
