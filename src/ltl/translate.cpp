#include "ltl/translate.hpp"

#ifdef FLATACC_WITH_SPOT

#include <algorithm>
#include <map>
#include <mutex>
#include <spot/misc/minato.hh>
#include <spot/twaalgos/stutter.hh>
#include <spot/twaalgos/translate.hh>

namespace flatacc::ltl {
namespace {

/// Spot's formulas and BDDs live in tables of the process, which have no lock of their own.
std::mutex spot_mutex;

spot::formula atom_formula(const StateSet& atom, std::vector<StateSet>& atoms) {
  if (std::ranges::all_of(atom, &Formula::is_true)) return spot::formula::tt();
  if (std::ranges::all_of(atom, &Formula::is_false)) return spot::formula::ff();
  const auto name = [&](auto position) { return spot::formula::ap(std::to_string(position - atoms.begin())); };
  if (const auto known = std::ranges::find(atoms, atom); known != atoms.end()) return name(known);
  if (const auto known = std::ranges::find(atoms, complement(atom)); known != atoms.end()) {
    return spot::formula::Not(name(known));
  }
  return name(atoms.insert(atoms.end(), atom));
}

spot::formula to_spot(const Ltl& formula, std::vector<StateSet>& atoms) {
  std::vector<spot::formula> parts;
  for (const Ltl& operand : formula.operands) parts.push_back(to_spot(operand, atoms));
  switch (formula.kind) {
    case Ltl::Kind::Atom: break;
    case Ltl::Kind::Not: return spot::formula::Not(parts[0]);
    case Ltl::Kind::And: return spot::formula::And(parts);
    case Ltl::Kind::Or: return spot::formula::Or(parts);
    case Ltl::Kind::Next: return spot::formula::X(parts[0]);
    case Ltl::Kind::Eventually: return spot::formula::F(parts[0]);
    case Ltl::Kind::Always: return spot::formula::G(parts[0]);
    case Ltl::Kind::Until: return spot::formula::U(parts[0], parts[1]);
    case Ltl::Kind::Release: return spot::formula::R(parts[0], parts[1]);
    case Ltl::Kind::WeakUntil: return spot::formula::W(parts[0], parts[1]);
  }
  return atom_formula(formula.atom, atoms);
}

Formula to_guard(const bdd& condition, const spot::bdd_dict& dictionary) {
  std::vector<Formula> cubes;
  spot::minato_isop cover(condition);
  for (bdd cube = cover.next(); cube != bddfalse; cube = cover.next()) {
    std::vector<Formula> literals;
    while (cube != bddtrue) {
      const Formula atom = proposition(std::stoul(dictionary.bdd_map[bdd_var(cube)].f.ap_name()));
      const bool is_positive = bdd_low(cube) == bddfalse;
      literals.push_back(is_positive ? atom : !atom);
      cube = is_positive ? bdd_high(cube) : bdd_low(cube);
    }
    cubes.push_back(all_of(std::move(literals)));
  }
  return any_of(std::move(cubes));
}

void copy_graph(const spot::twa_graph& graph, Automaton& automaton) {
  const bool accepts_all = graph.num_sets() == 0;
  const auto to_marks = [&](spot::acc_cond::mark_t sets) {
    Marks marks = accepts_all ? 1 : 0;
    for (const unsigned set : sets.sets()) marks |= Marks{1} << set;
    return marks;
  };
  automaton.all_marks = to_marks(graph.acc().all_sets());
  automaton.initial = {graph.get_init_state_number()};
  automaton.edges.resize(graph.num_states());
  if (graph.acc().is_f()) return;
  for (const auto& edge : graph.edges()) {
    automaton.edges[edge.src].push_back({edge.dst, to_guard(edge.cond, *graph.get_dict()), to_marks(edge.acc)});
  }
}

}  // namespace

Translation translate(const Ltl& formula, Stuttering asked) {
  const std::lock_guard lock(spot_mutex);
  try {
    Translation result;
    const spot::formula property = to_spot(formula, result.automaton.atoms);
    const spot::formula violation = spot::formula::Not(property);
    spot::translator translator;
    translator.set_type(spot::postprocessor::GeneralizedBuchi);
    translator.set_level(spot::postprocessor::Medium);
    const spot::twa_graph_ptr graph = translator.run(violation);
    copy_graph(*graph, result.automaton);
    result.is_safety = property.is_syntactic_safety();
    result.ignores_stuttering = asked != Stuttering::NotAsked && spot::is_stutter_invariant(violation, graph);
    if (asked == Stuttering::OfEachPhase && result.ignores_stuttering) {
      // Spot's own routine trusts the flag that the test of the formula has just set, which is about the whole
      // language.
      for (Phase phase = 0; phase < graph->num_states(); ++phase) {
        const spot::twa_graph_ptr rest = spot::make_twa_graph(graph, spot::twa::prop_set{});
        rest->set_init_state(phase);
        result.phases_ignoring_stuttering.push_back(spot::is_stutter_invariant(rest));
      }
    }
    return result;
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    throw Unsupported("Spot cannot translate the formula: " + message.substr(0, message.find('\n')));
  }
}

}  // namespace flatacc::ltl

#else

namespace flatacc::ltl {

Translation translate(const Ltl& /*formula*/, Stuttering /*asked*/) {
  throw Unsupported("this flatacc was built without Spot, which LTL needs");
}

}  // namespace flatacc::ltl

#endif
