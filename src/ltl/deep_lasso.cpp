#include "ltl/deep_lasso.hpp"

#include <algorithm>

#include "explore/set_points.hpp"
#include "ltl/explicit_product.hpp"
#include "reach/reachability.hpp"

namespace flatacc::ltl {
namespace {

constexpr std::size_t points_per_region = 8;
constexpr std::size_t searches = 16;

/// A system and an automaton as one counter automaton, for the engines that know nothing of LTL.
class ProductModel {
 public:
  ProductModel(const FairSystem& system, const Automaton& automaton, const Budget& budget)
      : width_(system.model().locations.size()), model_{.variables = system.model().variables, .locations = {}} {
    const Model& original = system.model();
    for (std::size_t i = 0; i < automaton.edges.size() * width_; ++i) model_.locations.push_back(std::to_string(i));
    model_.initial.resize(model_.locations.size());
    for (const Phase phase : automaton.initial) {
      std::ranges::copy(original.initial, model_.initial.begin() + location(phase, 0));
    }
    for (Phase phase = 0; phase < automaton.edges.size(); ++phase) {
      std::map<Phase, Formula> guards;
      for (const Automaton::Edge& edge : automaton.edges[phase])
        guards[edge.target] = guards[edge.target] || edge.guard;
      for (const auto& [target, guard] : guards) {
        const StateSet allowed = meaning(automaton, guard, width_);
        const auto add = [&](Transition transition, TransitionId id) {
          budget.spend();
          transition.guard = transition.guard && allowed[transition.from];
          transition.from = location(phase, transition.from);
          transition.to = location(target, transition.to);
          if (transition.guard.is_false()) return;
          model_.transitions.push_back(std::move(transition));
          originals_.push_back(id);
        };
        for (TransitionId id = 0; id < original.transitions.size(); ++id) add(original.transitions[id], id);
        for (Location at = 0; at < width_ && target != phase; ++at) {
          add({.from = at, .to = at, .guard = system.deadlocks()[at]}, stutter);
        }
      }
    }
  }

  const Model& model() const { return model_; }
  Location location(Phase phase, Location location) const { return phase * width_ + location; }

  Witness projected(Witness witness) const {
    witness.start.location %= width_;
    witness.end.location %= width_;
    for (Step& step : witness.steps) {
      for (TransitionId& id : step.word) id = originals_[id];
      std::erase(step.word, stutter);
    }
    std::erase_if(witness.steps, [](const Step& step) { return step.word.empty(); });
    return witness;
  }

 private:
  Location width_;
  Model model_;
  std::vector<TransitionId> originals_;
};

/// Lassos that start inside the regions, by their start in the product.
std::map<std::pair<Phase, Configuration>, Lasso> find_tails(const FairSystem& system, const Automaton& automaton,
                                                            const Regions& regions, Work effort, const Budget& budget) {
  const Automaton inside = confined(automaton, regions);
  std::vector<ProductState> starts;
  std::vector<Phase> phases;
  for (const auto& [phase, region] : regions) {
    completes_within(budget, budget.for_work(effort / regions.size()), [&](const Budget& part) {
      for (State& state : smallest_points(system.model(), region, points_per_region, part).states) {
        starts.push_back({std::move(state), static_cast<Phase>(phases.size())});
      }
    });
    phases.push_back(phase);
  }
  std::map<std::pair<Phase, Configuration>, Lasso> tails;
  Reductions none;
  for (std::size_t seed = 0; seed < searches && !starts.empty(); ++seed) {
    ProductOutcome outcome = search_product(system, inside, starts, none, seed, effort / searches, budget);
    if (outcome.lasso) {
      tails.emplace(std::pair(phases[starts[outcome.start].phase], outcome.lasso->stem.start), *outcome.lasso);
      starts.erase(starts.begin() + static_cast<std::ptrdiff_t>(outcome.start));
    } else if (outcome.is_final) {
      break;
    } else {
      std::ranges::rotate(starts, starts.begin() + 1);
    }
  }
  return tails;
}

}  // namespace

Automaton confined(const Automaton& automaton, const Regions& regions) {
  Automaton inside{automaton.atoms, {}, {}, automaton.all_marks};
  std::map<Phase, Phase> numbers;
  for (const auto& [phase, region] : regions) numbers.emplace(phase, numbers.size());
  for (const auto& [phase, region] : regions) {
    const Formula in_region = add_atom(inside, region);
    inside.initial.push_back(numbers[phase]);
    std::vector<Automaton::Edge>& edges = inside.edges.emplace_back();
    for (const auto& [target, guard, marks] : automaton.edges[phase]) {
      if (numbers.contains(target)) edges.push_back({numbers[target], guard && in_region, marks});
    }
  }
  return inside;
}

std::optional<Lasso> find_deep_lasso(const FairSystem& system, const Automaton& automaton, const Regions& regions,
                                     const std::vector<Engine>& engines, Work effort, const Budget& budget) {
  const auto tails = find_tails(system, automaton, regions, effort, budget);
  if (tails.empty()) return std::nullopt;
  const ProductModel product(system, automaton, budget);
  StateSet target(product.model().locations.size());
  std::map<Configuration, const Lasso*> entries;
  for (const auto& [start, tail] : tails) {
    const Configuration entry{product.location(start.first, start.second.location), start.second.values};
    target[entry.location] = target[entry.location] || equal_to_point(entry.values);
    entries[entry] = &tail;
  }
  Reachability race(product.model(), {.wants_set = false, .targets = {target}}, engines);
  race.run(budget.for_work(effort));
  budget.spend(0);
  const TargetAnswer answer = race.knowledge().targets.front();
  if (answer.kind != TargetAnswer::Kind::Reached) return std::nullopt;
  const Lasso& tail = *entries.at(answer.witness.end);
  Lasso lasso{product.projected(answer.witness), tail.loop};
  lasso.stem.steps.insert(lasso.stem.steps.end(), tail.stem.steps.begin(), tail.stem.steps.end());
  lasso.stem.end = tail.stem.end;
  return lasso;
}

}  // namespace flatacc::ltl
