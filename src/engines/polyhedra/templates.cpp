// Abstract interpretation with template polyhedra, one for each cell. A cell is a location and an interval for each
// variable, so control that is encoded in variables is followed exactly, and the invariant need not be convex.
//
// Widening usually loses the bounds that matter before they have reached their final values. Here they start from the
// largest values on concrete runs, which are mostly final, and only a bound that then keeps rising is given up.
#include "engines/polyhedra/templates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>

#include "base/haste.hpp"
#include "engines/polyhedra/generators.hpp"
#include "engines/polyhedra/shapes.hpp"
#include "engines/polyhedra/tuning.hpp"

namespace flatacc::polyhedra {
namespace {

/// Terms that are all at least 0.
using Conjunction = std::vector<Term>;

/// Nothing if the formula is not linear, or has too many.
std::optional<std::vector<Conjunction>> linear_cases(const Formula& formula) {
  const std::optional<std::vector<Cube>> cubes = to_cubes(formula, most_cases);
  if (!cubes) return std::nullopt;
  std::vector<Conjunction> cases;
  for (const Cube& cube : *cubes) {
    Conjunction& terms = cases.emplace_back();
    for (const Formula& atom : cube) {
      if (!atom.term().is_linear()) return std::nullopt;
      terms.push_back(atom.term());
      if (atom.kind() == Formula::Kind::Zero) terms.push_back(-atom.term());
    }
  }
  return cases;
}

/// A transition, or the entry into the initial set at one location.
struct Edge {
  Location to;
  std::vector<Conjunction> guard;
  Substitution effect;
  /// Each template after the step. The first ones are x and -x for each variable x.
  std::vector<Term> templates;
};

/// The model and the open targets, split into convex cases.
struct System {
  std::vector<Edge> entries;
  std::vector<std::vector<Edge>> leaving;
  /// For each target, by location.
  std::vector<std::vector<std::vector<Conjunction>>> targets;
  /// Twice the model's, if it chooses values.
  std::size_t dimension = 0;
};

std::optional<System> linear_system(const Model& model, const std::vector<StateSet>& targets, const Budget& budget) {
  System system{.dimension = model.dimension()};
  bool is_linear = true;
  const auto cases_of = [&](const Formula& formula) {
    budget.spend(formula.size());
    std::optional<std::vector<Conjunction>> cases = linear_cases(formula);
    is_linear = is_linear && cases;
    return std::move(cases).value_or(std::vector<Conjunction>());
  };
  for (Location at = 0; at < model.locations.size(); ++at) system.entries.push_back({at, cases_of(model.initial[at])});
  system.leaving.resize(model.locations.size());
  for (const Transition& transition : model.transitions) {
    system.leaving[transition.from].push_back(
        {transition.to, cases_of(step_condition(model, transition)), step_effect(model, transition)});
    for (const auto& update : transition.updates) is_linear = is_linear && update.second.is_linear();
    if (!transition.choices.empty()) system.dimension = 2 * model.dimension();
  }
  for (const StateSet& target : targets)
    std::ranges::transform(target, std::back_inserter(system.targets.emplace_back()), cases_of);
  return is_linear ? std::optional(std::move(system)) : std::nullopt;
}

class Fixpoint {
 public:
  Fixpoint(const Model& model, System system, Shapes shapes, int most_rises, const Budget& budget)
      : model_(model),
        system_(std::move(system)),
        shapes_(std::move(shapes)),
        most_rises_(most_rises),
        budget_(budget),
        space_(system_.dimension) {
    for (Var x = 0; x < model.dimension(); ++x) {
      if (model.variables[x].is_natural()) space_.constrain(Term::variable(x), budget);
    }
  }

  /// The later samples count as rises, which soon tells the bounds that only reflect how small the samples are.
  void seed(const std::vector<Configuration>& samples) {
    for (std::size_t i = 0; i < samples.size() && cells_.size() <= most_cells; ++i) {
      budget_.spend(1 + shapes_.terms.size() / 64);
      const Point& values = samples[i].values;
      Key key{samples[i].location, {}};
      for (Var x = 0; x < values.size(); ++x) key.second.push_back(interval_of(x, values[x]));
      include(key, 3 * i > 2 * samples.size(), [&](std::size_t term) { return shapes_.terms[term].evaluate(values); });
    }
  }

  /// Nothing if it has met every target, or too many cells.
  std::optional<StateSet> run() {
    for (Edge& entry : system_.entries) follow(entry, space_);
    for (; !queue_.empty(); queue_.pop_front()) {
      auto& [key, cell] = *queue_.front();
      cell.is_queued = false;
      const Generators polyhedron = polyhedron_of(key, cell);
      forget_targets_in(key.first, polyhedron);
      if (system_.targets.empty() || cells_.size() > most_cells) return std::nullopt;
      for (Edge& edge : system_.leaving[key.first]) follow(edge, polyhedron);
    }
    std::vector<std::vector<Formula>> pieces(model_.locations.size());
    for (const auto& [key, cell] : cells_) pieces[key.first].push_back(polyhedron_of(key, cell).to_formula());
    StateSet invariant;
    for (std::vector<Formula>& at_location : pieces) invariant.push_back(any_of(std::move(at_location)));
    return invariant;
  }

  std::size_t cell_count() const { return cells_.size(); }

 private:
  using Key = std::pair<Location, std::vector<std::size_t>>;
  struct Limit {
    std::optional<Integer> most;
    int rises = 0;
  };
  struct Cell {
    std::vector<Limit> limits;  ///< one for each template
    bool is_queued = false;
  };

  std::size_t interval_of(Var x, const Integer& value) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(shapes_.cuts[x], value) - shapes_.cuts[x].begin());
  }

  void confine(Generators& polyhedron, const Term& value, Var x, std::size_t interval) const {
    const std::vector<Integer>& cuts = shapes_.cuts[x];
    if (interval > 0) polyhedron.constrain(value - cuts[interval - 1], budget_);
    if (interval < cuts.size()) polyhedron.constrain(cuts[interval] - 1 - value, budget_);
  }

  Generators polyhedron_of(const Key& key, const Cell& cell) const {
    Generators polyhedron = space_;
    for (Var x = 0; x < model_.dimension(); ++x) confine(polyhedron, Term::variable(x), x, key.second[x]);
    for (std::size_t i = 0; i < cell.limits.size(); ++i) {
      if (cell.limits[i].most) polyhedron.constrain(*cell.limits[i].most - shapes_.terms[i], budget_);
    }
    budget_.spend(cell.limits.size() / 2);
    return polyhedron;
  }

  std::optional<Generators> part_of(const Generators& whole, const Conjunction& condition) const {
    const auto is_refuted = [&](const Term& term) { return whole.maximum(term).value_or(0).sign() < 0; };
    if (whole.is_empty() || std::ranges::any_of(condition, is_refuted)) return std::nullopt;
    Generators part = whole;
    for (const Term& term : condition) part.constrain(term, budget_);
    return part.is_empty() ? std::nullopt : std::optional(std::move(part));
  }

  void forget_targets_in(Location location, const Generators& polyhedron) {
    std::erase_if(system_.targets, [&](const auto& target) {
      return std::ranges::any_of(target[location],
                                 [&](const Conjunction& one) { return part_of(polyhedron, one).has_value(); });
    });
  }

  void follow(Edge& edge, const Generators& source) {
    for (const Conjunction& condition : edge.guard) {
      budget_.spend();
      const std::optional<Generators> enabled = part_of(source, condition);
      if (!enabled) continue;
      for (std::size_t i = edge.templates.size(); i < shapes_.terms.size(); ++i) {
        edge.templates.push_back(shapes_.terms[i].substitute(edge.effect));
      }
      distribute(edge, *enabled, {edge.to, {}});
    }
  }

  /// Splits the source by the intervals in which the variables that `key` lacks arrive.
  void distribute(const Edge& edge, const Generators& source, Key key) {
    if (source.is_empty() || cells_.size() > most_cells) return;
    budget_.spend(1 + source.size() * shapes_.terms.size() / 64);
    for (auto x = static_cast<Var>(key.second.size()); x < model_.dimension(); ++x) {
      const Term& value = edge.templates[2 * std::size_t{x}];
      const std::optional<Integer> most = source.maximum(value);
      const std::optional<Integer> least_negated = source.maximum(edge.templates[2 * std::size_t{x} + 1]);
      const std::size_t last = most ? interval_of(x, *most) : shapes_.cuts[x].size();
      key.second.push_back(least_negated ? interval_of(x, -*least_negated) : 0);
      if (key.second.back() == last) continue;
      for (; key.second.back() <= last; ++key.second.back()) {
        Generators part = source;
        confine(part, value, x, key.second.back());
        distribute(edge, part, key);
      }
      return;
    }
    include(key, true, [&](std::size_t term) { return source.maximum(edge.templates[term]); });
  }

  /// `maximum` gives the largest value of each template on what the cell is to include.
  template <class Maximum>
  void include(const Key& key, bool counts_rises, const Maximum& maximum) {
    const auto [entry, is_new] = cells_.try_emplace(key);
    Cell& cell = entry->second;
    bool has_grown = is_new;
    for (std::size_t i = 0; i < shapes_.terms.size(); ++i) {
      if (is_new) cell.limits.push_back({maximum(i)});
      Limit& limit = cell.limits[i];
      if (is_new || !limit.most) continue;
      std::optional<Integer> most = maximum(i);
      if (most && *most <= *limit.most) continue;
      limit.most = counts_rises && ++limit.rises > most_rises_ ? std::nullopt : std::move(most);
      has_grown = true;
    }
    if (has_grown && !std::exchange(cell.is_queued, true)) queue_.push_back(&*entry);
  }

  const Model& model_;
  System system_;
  Shapes shapes_;
  int most_rises_;
  const Budget& budget_;
  Generators space_;
  std::map<Key, Cell> cells_;
  std::deque<std::pair<const Key, Cell>*> queue_;
};

}  // namespace

void refute_by_templates(Findings& findings, const Budget& budget) {
  const Model& model = findings.model();
  if (model.dimension() > most_variables) throw Declined("the model has too many variables");
  std::vector<StateSet> targets;
  for (const std::size_t target : findings.open_targets()) targets.push_back(findings.question().targets[target]);
  std::optional<System> system = linear_system(model, targets, budget);
  if (!system) throw Declined("the model is not linear, or its guards have too many cases");

  const std::vector<Configuration> samples = sample_runs(findings.views().machine(), budget);
  Shapes shapes = choose_shapes(model, targets, samples);
  // A fixpoint ends as soon as it has met every target, so one that goes on for long mostly ends in a proof.
  const Haste haste;
  Prover prover;
  for (const int rises : {few_rises(budget), many_rises(budget)}) {
    Fixpoint fixpoint(model, *system, shapes, rises, budget);
    fixpoint.seed(samples);
    if (const std::optional<StateSet> invariant = fixpoint.run()) {
      const Origin origin{templates_engine, fmt::format("an invariant of {} convex pieces", fixpoint.cell_count())};
      findings.report_invariant(*invariant, origin, prover, budget);
    }
    if (findings.open_targets().empty()) return;
    single_out_small_parameters(model, shapes);
  }
}

}  // namespace flatacc::polyhedra
