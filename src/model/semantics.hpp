// What a transition does, to one configuration and to a set. Every engine is judged against these definitions.
#pragma once

#include <map>
#include <optional>

#include "base/budget.hpp"
#include "model/model.hpp"

namespace flatacc::inline model {

/// A value for each variable that a transition chooses.
using Choices = std::map<Var, Integer>;

/// The successor of a configuration of the domain, unless the transition is disabled or `choices` do not suit it.
std::optional<Configuration> fire(const Model& model, const Transition& transition, const Configuration& source,
                                  const Choices& choices = {});
/// The same in a time that does not depend on the number of variables. If it returns false, nothing has changed.
bool fire_in_place(const Model& model, const Transition& transition, Configuration& configuration,
                   const Choices& choices = {});

/// When a point of the domain can take the step: the guard holds, and no counter becomes negative.
/// Chosen values are primed variables.
Formula step_condition(const Model& model, const Transition& transition);
/// The new values, with the primed variable for a chosen one.
Substitution step_effect(const Model& model, const Transition& transition);

/// The points of the domain that have a successor in `after`, and the successors of the points of `before`.
Formula pre_image(const Model& model, const Transition& transition, const Formula& after, const Budget& budget);
Formula post_image(const Model& model, const Transition& transition, const Formula& before, const Budget& budget);

/// The points of the domain that have a successor.
Formula enabling_condition(const Model& model, const Transition& transition, const Budget& budget);
StateSet enabling_set(const Model& model, const NamedTransition& transition, const Budget& budget);
/// The configurations of the domain that have none.
StateSet deadlocks(const Model& model, const Budget& budget);

/// The change to each variable that changes, if the transition only adds constants.
std::optional<std::vector<Monomial>> displacement(const Transition& transition);

}  // namespace flatacc::inline model
