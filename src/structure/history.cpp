#include "structure/history.hpp"

#include <string>

#include "structure/flow.hpp"
#include "structure/state_equation.hpp"

namespace flatacc {

HistoryInvariant history_invariant(const Model& model, const std::vector<Formula>& facts) {
  const Net net = net_of(model);
  const StateEquation equation(net, model.initial, flow_of(net).possible);
  const Formula formula = equation.formula() && all_of(facts);

  std::map<Var, Var> recorded;  // the history variable of each unknown that matters
  Substitution renaming;
  for (const Var unknown : formula.variables()) {
    if (unknown < net.places()) continue;
    const auto variable = static_cast<Var>(model.dimension() + recorded.size());
    recorded.emplace(unknown, variable);
    renaming.emplace(unknown, Term::variable(variable));
  }

  HistoryInvariant history{.variables = recorded.size(), .start = std::vector<Substitution>(net.locations)};
  for (const Formula& part : over_locations(net, formula)) history.set.push_back(part.substitute(renaming));
  for (Place place = 0; place < net.places(); ++place) {
    const auto entry = recorded.find(equation.start(place));
    if (entry == recorded.end()) continue;
    if (place < net.variables) {
      for (Substitution& start : history.start) start.emplace(entry->second, Term::variable(place));
    } else {
      history.start[place - net.variables].emplace(entry->second, 1);
    }
  }
  for (TransitionId id = 0; id < model.transitions.size(); ++id) {
    Substitution& updates = history.updates.emplace_back();
    for (const auto& [unknown, added] : equation.counted_by(id)) {
      const auto entry = recorded.find(unknown);
      if (entry != recorded.end()) updates.emplace(entry->second, Term::variable(entry->second) + added);
    }
  }
  return history;
}

Model with_history(const Model& model, const HistoryInvariant& history) {
  Model extended = model;
  for (std::size_t i = 0; i < history.variables; ++i) {
    extended.variables.push_back({"history " + std::to_string(i), VariableKind::Integer});
  }
  for (Location location = 0; location < model.locations.size(); ++location) {
    std::vector<Formula> parts = {model.initial[location]};
    for (auto x = static_cast<Var>(model.dimension()); x < extended.dimension(); ++x) {
      parts.push_back(
          equal(Term::variable(x), history.start[location].contains(x) ? history.start[location].at(x) : 0));
    }
    extended.initial[location] = all_of(std::move(parts));
  }
  for (TransitionId id = 0; id < model.transitions.size(); ++id) {
    Transition& transition = extended.transitions[id];
    Substitution chosen;
    for (const Var x : transition.choices) chosen.emplace(model.primed(x), Term::variable(extended.primed(x)));
    transition.guard = transition.guard.substitute(chosen);
    transition.updates.insert(history.updates[id].begin(), history.updates[id].end());
  }
  return extended;
}

}  // namespace flatacc
