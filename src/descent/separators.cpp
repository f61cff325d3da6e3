#include "descent/separators.hpp"

#include <algorithm>
#include <limits>

#include "descent/candidate.hpp"
#include "descent/weights.hpp"

namespace flatacc::descent {

SmallTerm difference(StateView from, StateView to) {
  constexpr std::int64_t largest = std::numeric_limits<Count>::max();
  SmallTerm change;
  for (Var x = 0; x + 1 < from.size(); ++x) {
    const std::int64_t amount = std::clamp(std::int64_t{to[x]} - from[x], -largest, largest);
    if (amount != 0) change.summands.push_back({x, static_cast<Count>(amount)});
  }
  return change;
}

std::optional<Formula> separate_by_lattice(const Samples& samples, std::span<const StateId> chosen, StateView point,
                                           const Budget& budget) {
  const Point values = to_configuration(point).values;
  AffineHull hull(values.size());
  Formula separator;
  CompiledFormula test(separator);
  budget.spend(1 + chosen.size() / 32);
  // Only a sample that refutes the current separator joins the hull, so few do.
  for (bool is_refuted = true; is_refuted;) {
    is_refuted = false;
    for (const StateId id : chosen) {
      if (test.evaluate(samples[id])) continue;
      budget.spend(5 * point.size());
      is_refuted = true;
      hull.add_point(to_configuration(samples[id]).values);
      const std::vector<Formula> conditions = lattice_conditions(hull);
      const auto failed = std::ranges::find_if(conditions, [&](const Formula& one) { return !one.evaluate(values); });
      if (failed == conditions.end()) return std::nullopt;
      separator = *failed;
      test = CompiledFormula(separator);
    }
  }
  return separator;
}

std::optional<Formula> separate_by_half_space(const Samples& samples, std::span<const StateId> chosen, StateView point,
                                              std::vector<SmallTerm> directions, const Budget& budget) {
  if (chosen.empty()) return Formula::constant(false);
  budget.spend(1 + (chosen.size() + directions.size()) / 8);
  std::vector<SmallTerm> demands = std::move(directions);
  for (const StateId id : chosen) {
    demands.push_back(difference(point, samples[id]));
    demands.back().constant = -1;
  }
  const auto weights = guess_weights(demands, point.size() - 1, budget);
  if (!weights) return std::nullopt;
  std::vector<Monomial> monomials;
  for (Var x = 0; x < weights->size(); ++x) monomials.push_back({x, (*weights)[x]});
  const Term term(std::move(monomials), 0);
  const std::optional<SmallTerm> fast = SmallTerm::from(term);
  if (!fast) return std::nullopt;
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const StateId id : chosen) least = std::min(least, fast->evaluate(samples[id].data()));
  if (fast->evaluate(point.data()) >= least) return std::nullopt;
  return at_least(term, least);
}

}  // namespace flatacc::descent
