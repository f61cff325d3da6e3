// Fourier-Motzkin elimination is exact over the integers when, of each pair of opposite bounds, one has a unit
// coefficient. That is the usual case, and it is far cheaper than a call to isl, which takes the others.
#include "accelerate/projection.hpp"

#include <algorithm>
#include <utility>

#include "presburger/quantifiers.hpp"

namespace flatacc::acceleration {
namespace {

constexpr std::size_t most_convex_cases = 4096;

bool in_quotient(const Term& term, Var variable) {
  return std::ranges::any_of(term.quotients(), [&](const Quotient& quotient) {
    return std::ranges::binary_search(quotient.dividend->variables(), variable);
  });
}

bool eliminate_by_equality(Cube& atoms, Var variable) {
  const auto definition = std::ranges::find_if(atoms, [&](const Formula& atom) {
    return atom.kind() == Formula::Kind::Zero && abs(atom.term().coefficient(variable)) == 1 &&
           !in_quotient(atom.term(), variable);
  });
  if (definition == atoms.end()) return false;
  const Term& term = definition->term();
  const Substitution value = {{variable, Term::variable(variable) - term.coefficient(variable) * term}};
  atoms = substitute(std::move(atoms), value);
  return true;
}

bool eliminate_by_pairs(Cube& atoms, Var variable, const Budget& budget) {
  Cube kept;
  Cube lower;
  Cube upper;
  for (const Formula& atom : atoms) {
    const int sign = atom.term().coefficient(variable).sign();
    if (in_quotient(atom.term(), variable) || (sign != 0 && atom.kind() == Formula::Kind::Zero)) return false;
    Cube& side = sign > 0 ? lower : upper;
    (sign == 0 ? kept : side).push_back(atom);
  }
  const auto size = [&](const Formula& atom) { return abs(atom.term().coefficient(variable)); };
  const auto is_unit = [&](const Formula& atom) { return size(atom) == 1; };
  if (!std::ranges::all_of(lower, is_unit) && !std::ranges::all_of(upper, is_unit)) return false;
  for (const Formula& below : lower) {
    budget.spend(upper.size());
    for (const Formula& above : upper) {
      kept.push_back(at_least(size(above) * below.term() + size(below) * above.term(), 0));
    }
  }
  atoms = std::move(kept);
  return true;
}

}  // namespace

std::vector<Cube> convex_cases(const Formula& formula) {
  std::optional<std::vector<Cube>> cases = to_cubes(formula, most_convex_cases);
  if (!cases) throw Stopped(StopReason::SolverGaveUp);
  return std::move(*cases);
}

std::vector<Cube> project(Cube atoms, std::span<const Var> hidden, const Budget& budget) {
  std::vector<Var> unsolved;
  for (const Var variable : hidden) {
    budget.spend(1 + atoms.size() / 4);
    if (!eliminate_by_equality(atoms, variable)) unsolved.push_back(variable);
  }
  std::vector<Var> hard;
  for (const Var variable : unsolved) {
    if (!eliminate_by_pairs(atoms, variable, budget)) hard.push_back(variable);
  }
  if (hard.empty()) return {std::move(atoms)};
  return convex_cases(exists(hard, all_of(std::move(atoms)), budget));
}

Cube substitute(Cube atoms, const Substitution& substitution) {
  for (Formula& atom : atoms) atom = atom.substitute(substitution);
  std::erase_if(atoms, [](const Formula& atom) { return atom.is_true(); });
  return atoms;
}

}  // namespace flatacc::acceleration
