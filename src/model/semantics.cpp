#include "model/semantics.hpp"

#include <algorithm>

#include "logic/quantifiers.hpp"

namespace flatacc::inline model {
namespace {

bool is_plainly_natural(const Model& model, const Term& term) {
  return term.is_linear() && term.constant().sign() >= 0 &&
         std::ranges::all_of(term.monomials(), [&](const Monomial& monomial) {
           return monomial.coefficient.sign() > 0 && model.variables[monomial.variable].is_natural();
         });
}

}  // namespace

Formula step_condition(const Model& model, const Transition& transition) {
  std::vector<Formula> parts = conjuncts(transition.guard);
  const auto require_natural = [&](Var variable, const Term& value) {
    if (!model.variables[variable].is_natural()) return;
    const Formula bound = at_least(value, 0);
    if (std::ranges::find(parts, bound) == parts.end()) parts.push_back(bound);
  };
  for (const auto& [variable, term] : transition.updates) {
    if (!is_plainly_natural(model, term)) require_natural(variable, term);
  }
  for (const Var variable : transition.choices) require_natural(variable, Term::variable(model.primed(variable)));
  return all_of(std::move(parts));
}

Substitution step_effect(const Model& model, const Transition& transition) {
  Substitution effect = transition.updates;
  for (const Var variable : transition.choices) effect.emplace(variable, Term::variable(model.primed(variable)));
  return effect;
}

Formula pre_image(const Model& model, const Transition& transition, const Formula& after, const Budget& budget) {
  std::vector<Var> chosen;
  for (const Var variable : transition.choices) chosen.push_back(model.primed(variable));
  return exists(chosen, step_condition(model, transition) && after.substitute(step_effect(model, transition)), budget);
}

Formula post_image(const Model& model, const Transition& transition, const Formula& before, const Budget& budget) {
  // Each written variable trades places with its primed copy, which then holds the old value and is eliminated.
  const Substitution effect = step_effect(model, transition);
  std::vector<Formula> parts = {before, step_condition(model, transition)};
  Substitution trade;
  std::vector<Var> old_values;
  for (const auto& [variable, value] : effect) {
    const Var primed = model.primed(variable);
    parts.push_back(equal(Term::variable(primed), value));
    if (model.variables[variable].is_natural()) parts.push_back(at_least(Term::variable(variable), 0));
    trade.emplace(variable, Term::variable(primed));
    trade.emplace(primed, Term::variable(variable));
    old_values.push_back(primed);
  }
  return exists(old_values, all_of(std::move(parts)).substitute(trade), budget);
}

Formula enabling_condition(const Model& model, const Transition& transition, const Budget& budget) {
  return pre_image(model, transition, Formula::constant(true), budget);
}

StateSet enabling_set(const Model& model, const NamedTransition& transition, const Budget& budget) {
  StateSet set(model.locations.size());
  for (const TransitionId id : transition.copies) {
    const Transition& copy = model.transitions[id];
    set[copy.from] = set[copy.from] || enabling_condition(model, copy, budget);
  }
  return set;
}

StateSet deadlocks(const Model& model, const Budget& budget) {
  std::vector<std::vector<Formula>> disabled(model.locations.size());
  for (const Transition& transition : model.transitions) {
    disabled[transition.from].push_back(!enabling_condition(model, transition, budget));
  }
  StateSet set;
  for (std::vector<Formula>& conditions : disabled) set.push_back(all_of(std::move(conditions)));
  return set;
}

std::optional<std::vector<Monomial>> displacement(const Transition& transition) {
  if (!transition.choices.empty()) return std::nullopt;
  std::vector<Monomial> changes;
  for (const auto& [variable, term] : transition.updates) {
    const Term change = term - Term::variable(variable);
    if (!change.is_constant()) return std::nullopt;
    if (change.constant() != 0) changes.push_back({variable, change.constant()});
  }
  return changes;
}

}  // namespace flatacc::inline model
