// Spot is not thread-safe and cannot be interrupted, and an automaton can be exponential in its formula. So only a
// short formula is translated here, under a lock. Any other goes to a child process. Either way the automaton comes
// back as a list of numbers.
//
// The program opens Spot only when it is first called, which works for functions and not for data. So this file avoids
// the inline functions that refer to Spot's data: `tt`, `ff` and `make_twa_graph`.
#include "engines/ltl/translate.hpp"

#ifdef FLATACC_WITH_SPOT

#include <algorithm>
#include <mutex>
#include <spot/misc/minato.hh>
#include <spot/twaalgos/mask.hh>
#include <spot/twaalgos/stutter.hh>
#include <spot/twaalgos/translate.hh>
#include <sstream>

#include "base/forked_call.hpp"

namespace flatacc::ltl {
namespace {

/// A few hundred states at most, and guards of a few thousand cubes.
constexpr std::size_t most_operators_of_a_short_formula = 8;
constexpr std::size_t most_atoms_of_a_short_formula = 12;
constexpr char refusal_mark = '!';

/// Spot's formulas and BDDs live in tables of the process, which have no lock of their own.
std::mutex spot_mutex;

std::size_t temporal_operators(const Ltl& formula) {
  using enum Ltl::Kind;
  std::size_t count = formula.kind == Atom || formula.kind == Not || formula.kind == And || formula.kind == Or ? 0 : 1;
  for (const Ltl& operand : formula.operands) count += temporal_operators(operand);
  return count;
}

spot::formula atom_formula(const StateSet& atom, std::vector<StateSet>& atoms) {
  if (std::ranges::all_of(atom, &Formula::is_true)) return spot::formula::And({});
  if (std::ranges::all_of(atom, &Formula::is_false)) return spot::formula::Or({});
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
    case Ltl::Kind::Fired: break;
  }
  return atom_formula(formula.atom, atoms);
}

class Numbers {
 public:
  explicit Numbers(const std::string& text = "") : stream_(text) {}

  Numbers& operator<<(std::size_t number) {
    stream_ << number << ' ';
    return *this;
  }
  std::uint32_t next() {
    std::uint32_t number = 0;
    stream_ >> number;
    return number;
  }
  std::string text() const { return stream_.str(); }

 private:
  std::stringstream stream_;
};

/// In a list, each member follows a 1, and the last is followed by a 0.
void write_guard(const bdd& condition, const spot::bdd_dict& dictionary, Numbers& out) {
  spot::minato_isop cover(condition);
  for (bdd cube = cover.next(); cube != bddfalse; cube = cover.next()) {
    out << 1;
    while (cube != bddtrue) {
      const bool is_positive = bdd_low(cube) == bddfalse;
      out << 1 << std::stoul(dictionary.bdd_map[bdd_var(cube)].f.ap_name()) << is_positive;
      cube = is_positive ? bdd_high(cube) : bdd_low(cube);
    }
    out << 0;
  }
  out << 0;
}

Formula read_guard(Numbers& in) {
  std::vector<Formula> cubes;
  while (in.next() != 0) {
    std::vector<Formula> literals;
    while (in.next() != 0) {
      const Formula atom = proposition(in.next());
      literals.push_back(in.next() != 0 ? atom : !atom);
    }
    cubes.push_back(all_of(std::move(literals)));
  }
  return any_of(std::move(cubes));
}

void write_graph(const spot::twa_graph& graph, Numbers& out) {
  const auto to_marks = [&](spot::acc_cond::mark_t sets) {
    Marks marks = graph.num_sets() == 0 ? 1 : 0;
    for (const unsigned set : sets.sets()) marks |= Marks{1} << set;
    return marks;
  };
  out << to_marks(graph.acc().all_sets()) << graph.get_init_state_number() << graph.num_states();
  for (const auto& edge : graph.edges()) {
    if (graph.acc().is_f()) break;
    out << 1 << edge.src << edge.dst;
    write_guard(edge.cond, *graph.get_dict(), out);
    out << to_marks(edge.acc);
  }
  out << 0;
}

void read_graph(Numbers& in, Automaton& automaton, const Budget& budget) {
  automaton.all_marks = in.next();
  automaton.initial = {in.next()};
  automaton.edges.resize(in.next());
  while (in.next() != 0) {
    budget.spend(0);
    std::vector<Automaton::Edge>& edges = automaton.edges[in.next()];
    edges.push_back({in.next(), read_guard(in), in.next()});
  }
}

std::string run_spot(const spot::formula& property, Stuttering asked) {
  try {
    const spot::formula violation = spot::formula::Not(property);
    spot::translator translator;
    translator.set_type(spot::postprocessor::GeneralizedBuchi);
    translator.set_level(spot::postprocessor::Medium);
    const spot::twa_graph_ptr graph = translator.run(violation);
    Numbers out;
    write_graph(*graph, out);
    const bool ignores_stuttering = asked != Stuttering::NotAsked && spot::is_stutter_invariant(violation, graph);
    out << property.is_syntactic_safety() << ignores_stuttering;
    // Spot's own routine trusts the flag that the test of the formula has just set, which is about the whole language.
    for (AutomatonState buchi_state = 0;
         asked == Stuttering::OfEachPhase && ignores_stuttering && buchi_state < graph->num_states(); ++buchi_state) {
      std::vector<bool> all(graph->num_states(), true);
      const spot::twa_graph_ptr rest = spot::mask_keep_accessible_states(graph, all, buchi_state);
      rest->prop_reset();
      out << 1 << spot::is_stutter_invariant(rest);
    }
    return (out << 0).text();
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    return refusal_mark + message.substr(0, message.find('\n'));
  }
}

std::string ask_spot(const Ltl& formula, Stuttering asked, std::vector<StateSet>& atoms, const Budget& budget) {
  std::optional<ForkedCall> child;
  {
    const std::lock_guard lock(spot_mutex);
    const spot::formula property = to_spot(formula, atoms);
    // The test of each Büchi state complements an automaton, which is exponential once more.
    if (temporal_operators(formula) <= most_operators_of_a_short_formula &&
        atoms.size() <= most_atoms_of_a_short_formula && asked != Stuttering::OfEachPhase) {
      return run_spot(property, asked);
    }
    spot::make_bdd_dict();  // sets up the tables once, instead of in each child
    child.emplace([&] { return run_spot(property, asked); });
  }
  return child->result(budget).value_or(refusal_mark + std::string("its process failed"));
}

}  // namespace

Translation translate(const Ltl& formula, Stuttering asked, const Budget& budget) {
  Translation result;
  const std::string text = ask_spot(formula, asked, result.automaton.atoms, budget);
  if (text.front() == refusal_mark) throw Declined("Spot cannot translate the formula: " + text.substr(1));
  Numbers in(text);
  read_graph(in, result.automaton, budget);
  result.is_safety = in.next() != 0;
  result.ignores_stuttering = in.next() != 0;
  while (in.next() != 0) result.buchi_states_ignoring_stuttering.push_back(in.next() != 0);
  return result;
}

}  // namespace flatacc::ltl

#else

namespace flatacc::ltl {

Translation translate(const Ltl& /*formula*/, Stuttering /*asked*/, const Budget& /*budget*/) {
  throw Declined("this flatacc was built without Spot, which LTL needs");
}

}  // namespace flatacc::ltl

#endif
