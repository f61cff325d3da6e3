#include "io/nets/petri_net.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "model/ca_names.hpp"

namespace flatacc::inline io {
namespace {

/// `marked` has the commonest test of each place, which the transitions share.
/// `marked` has `p >= 1` for each place, for the guards to share. Both lists may be empty.
Transition transition_among(std::span<const PetriNet::Place> places, std::span<const Formula> marked,
                            const PetriNet::Event& event) {
  Transition transition{.name = event.name};
  std::vector<Formula> tests;
  for (const auto& [place, arcs] : event.arcs) {
    const Term before = Term::variable(place);
    Term after = arcs.resets ? Term(arcs.given) : before + (arcs.given - arcs.taken);
    const Integer& needed = std::max(arcs.taken, arcs.read);
    if (arcs.inhibited_from == needed + 1) {
      tests.push_back(equal(before, needed));
    } else {
      if (needed > 0) tests.push_back(needed == 1 && !marked.empty() ? marked[place] : at_least(before, needed));
      if (arcs.inhibited_from) tests.push_back(less(before, *arcs.inhibited_from));
    }
    if (!places.empty() && places[place].capacity && arcs.given > 0)
      tests.push_back(at_most(after, *places[place].capacity));
    if (after != before) transition.updates.emplace_hint(transition.updates.end(), place, std::move(after));
  }
  transition.guard = all_of(std::move(tests));
  return transition;
}

}  // namespace

void ArcBundle::add(ArcKind kind, const Integer& weight) {
  switch (kind) {
    case ArcKind::Input: taken += weight; break;
    case ArcKind::Output: given += weight; break;
    case ArcKind::Read: read = std::max(read, weight); break;
    case ArcKind::Inhibitor: inhibited_from = std::min(inhibited_from.value_or(weight), weight); break;
    case ArcKind::Reset: resets = true; break;
  }
}

Transition to_transition(const PetriNet::Event& event) {
  return transition_among({}, {}, event);
}

Model to_model(const PetriNet& net, const Budget& budget) {
  Model model;
  std::vector<Formula> marking;
  std::vector<Formula> marked;
  model.variables.reserve(net.places.size());
  for (const PetriNet::Place& place : net.places) {
    budget.spend();
    const Term tokens = Term::variable(static_cast<Var>(model.dimension()));
    marking.push_back(equal(tokens, place.tokens));
    marked.push_back(at_least(tokens, 1));
    model.variables.push_back({place.name, VariableKind::Counter});
  }
  model.initial = {all_of(std::move(marking))};
  model.transitions.reserve(net.transitions.size());
  for (const PetriNet::Event& event : net.transitions) {
    budget.spend(1 + event.arcs.size() / 2);
    model.transitions.push_back(transition_among(net.places, marked, event));
  }
  return model;
}

std::optional<std::string> no_token_warning(const PetriNet& net, const std::string& file) {
  const auto is_marked = [](const PetriNet::Place& place) { return place.tokens != 0; };
  if (net.transitions.empty() || std::ranges::any_of(net.places, is_marked)) return std::nullopt;
  std::vector<bool> is_source(net.places.size(), true);
  for (const PetriNet::Event& event : net.transitions) {
    bool needs_token = false;
    for (const auto& [place, arcs] : event.arcs) {
      needs_token = needs_token || arcs.taken > 0 || arcs.read > 0;
      if (arcs.given > 0) is_source[place] = false;
    }
    if (!needs_token) return std::nullopt;
  }
  const std::string remark = file + ": warning: the net has no token, so nothing can fire";
  if (std::count(is_source.begin(), is_source.end(), true) != 1) return remark + "; --init gives it some";
  const auto source = static_cast<std::size_t>(std::find(is_source.begin(), is_source.end(), true) - is_source.begin());
  return fmt::format("{}; --sound starts with one on its source place, and so does --init '{} = 1'", remark,
                     ca_name(net.places[source].name));
}

}  // namespace flatacc::inline io
