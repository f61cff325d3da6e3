// Learns an invariant from samples and from failed inductions, as ICE learning does. The claim itself is the first
// lemma. When a step breaks a lemma that is needed, a cube around its source that holds no sample becomes another. If
// there is no such cube, the step's end counts as a sample, and refutes the lemmas that exclude it. Unlike those of
// PDR, the lemmas need not be inductive when they are made, so they can be as general as the samples allow. Of
// symmetric lemmas only one is proved.
#include "engines/lemmas/engine.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/trace.hpp"
#include "engines/lemmas/learner.hpp"
#include "engines/lemmas/tuning.hpp"
#include "portfolio/clause_view.hpp"
#include "portfolio/rounds.hpp"
#include "search/random_walk.hpp"
#include "search/set_points.hpp"

namespace flatacc::lemmas {
namespace {

constexpr std::size_t sampled_starts = 16;

/// In random order, so that the first few are a fair draw.
std::vector<State> sampled_states(const Findings& findings, const Budget& budget) {
  const Model& model = findings.model();
  const std::vector<State> starts = smallest_points(model, model.initial, sampled_starts, budget).states;
  std::set<State> states(starts.begin(), starts.end());
  RandomWalk walk(findings.views().machine(), findings.settings().seed, RandomWalk::Choices::Tried);
  for (std::size_t walks = 1, steps = 0; !starts.empty() && steps < tuning::sampled_steps(budget); ++walks, ++steps) {
    walk.restart(starts[walks % starts.size()]);
    walk.draw_bias();
    for (std::size_t left = tuning::shortest_walk(budget) << std::countr_zero(walks); left > 0 && walk.step(); --left) {
      budget.spend(1 + walk.take_ticks() / 256);
      states.insert(walk.state());
      ++steps;
    }
  }
  std::vector<State> drawn(states.begin(), states.end());
  Random random(findings.settings().seed);
  random.shuffle(drawn);
  return drawn;
}

}  // namespace

void learn_lemmas(Findings& findings, const Budget& budget) {
  const Model& model = findings.model();
  const Vocabulary plain(model, findings.question().targets, budget);
  const std::vector<State> states = sampled_states(findings, budget);
  std::vector<Samples> samples(model.locations.size());
  for (const State& state : states) {
    budget.spend(1 + plain.size() / 32);
    samples[location_of(state)].add(plain.values_at(to_configuration(state).values));
  }

  std::vector<Symmetry> symmetries;
  completes_within(budget, budget.for_work(tuning::work_on_symmetries(budget)),
                   [&](const Budget& part) { symmetries = find_symmetries(model, {}, part); });

  Prover prover;
  work_in_rounds(findings, patient_allowance(findings), budget, [&](const Attempt& attempt) {
    const StateSet& target = findings.question().targets[attempt.target];
    const CompiledSet compiled(target);
    attempt.budget.spend(states.size() / 16);
    if (std::ranges::any_of(states, [&](const State& state) { return compiled.contains(state); })) return;
    Vocabulary vocabulary = plain;
    for (std::int64_t reach = 1; reach <= tuning::widest_reach(budget); reach *= 2) {
      trace(budget, "lemmas", "tries constants up to {}, with {} samples", reach, states.size());
      vocabulary.extend(reach);
      const StateSet anything = everywhere(model, Formula::constant(true));
      const StateSet known = symmetries.empty() ? findings.best_invariant().value_or(anything) : anything;
      Learner learner(model, known, symmetries, vocabulary, samples, prover.context(), attempt.budget);
      if (const std::optional<StateSet> invariant = learner.exclude(target)) {
        return findings.report_invariant(*invariant, {"lemmas", "by lemmas that samples suggest"}, prover, budget);
      }
    }
  });
}

}  // namespace flatacc::lemmas
