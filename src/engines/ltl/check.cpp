// The formulas share their time in rounds: each open one gets the same work, and each round several times more than the
// last. An attempt starts afresh, so one product is in memory at a time, and a hard formula never holds up an easy one.
#include "engines/ltl/check.hpp"

#include <algorithm>
#include <ranges>

#include "base/race.hpp"
#include "engines/ltl/by_lemmas.hpp"
#include "engines/ltl/by_reachability.hpp"
#include "engines/ltl/explicit_engine.hpp"
#include "engines/ltl/set_engine.hpp"
#include "engines/ltl/tuning.hpp"
#include "search/set_points.hpp"

namespace flatacc::ltl {
namespace {

/// One engine's place in the rounds.
template <class Worker>
class Schedule {
 public:
  Schedule(Agenda& agenda, Worker& worker, std::vector<std::size_t> indices)
      : agenda_(agenda), worker_(worker), pending_(std::move(indices)) {}

  void run_until(unsigned end, const Budget& budget) {
    for (; round_ < end && !pending_.empty(); ++round_) {
      std::vector<std::size_t> kept;
      for (const std::size_t index : pending_) {
        if (agenda_.is_open(index) && attempt(index, budget) == Progress::MayGoOn) kept.push_back(index);
      }
      pending_ = std::move(kept);
    }
  }

 private:
  Progress attempt(std::size_t index, const Budget& budget) {
    try {
      return worker_.attempt(index, round_, budget);
    } catch (const Declined& refusal) {
      agenda_.report_reason(index, "refusal", refusal.what());
      return Progress::GaveUp;
    } catch (const Stopped&) {
      budget.spend(0);
      return Progress::MayGoOn;
    }
  }

  Agenda& agenda_;
  Worker& worker_;
  std::vector<std::size_t> pending_;
  unsigned round_ = 0;
};

bool has_a_premise(const Ltl& formula) {
  return formula.kind == Ltl::Kind::Or && formula.operands.size() > 1 &&
         formula.operands.front().kind == Ltl::Kind::Atom;
}

/// `p -> f` is f on the model that starts within p, whose invariants are stronger.
void check_under_premise(Findings& findings, std::size_t index, const Budget& budget) {
  Ltl rest = findings.question().ltl[index];
  Model narrowed = findings.model();
  narrowed.initial = intersection(narrowed.initial, complement(rest.operands.front().atom));
  rest.operands.erase(rest.operands.begin());
  const Question question{.wants_set = false,
                          .ltl = {rest.operands.size() == 1 ? rest.operands.front() : rest},
                          .fairness = findings.question().fairness};
  TemporalAnswer answer = findings.solver().ask(narrowed, question, budget).ltl.front();
  if (answer.verdict == Verdict::Unknown) return findings.report_reason(Goal::Ltl, index, std::move(answer.reason));
  findings.report_verdict(Goal::Ltl, index, std::move(answer), budget);
}

bool has_many_tokens(const Model& model, const Budget& budget) {
  const std::vector<State> starts = smallest_points(model, model.initial, 1, budget).states;
  return !starts.empty() && std::ranges::any_of(starts.front() | std::views::take(model.dimension()), [&](Count value) {
    return value >= tuning::tokens_of_a_wide_diagram(budget);
  });
}

void check_directly(Findings& findings, const std::vector<std::size_t>& indices, const Budget& budget) {
  const Settings& settings = findings.settings();
  const Method method = method_of(settings);
  const Techniques techniques = techniques_of(settings);
  const FairSystem system(findings.views(), findings.question().fairness, budget);
  Agenda agenda(findings, system, budget);
  ExplicitEngine explicit_engine(system, agenda, techniques,
                                 method == Method::Auto ? tuning::first_reduced_round(budget) : 0, settings.seed);
  SetEngine set_engine(system, agenda, method, techniques, findings.solver());
  Schedule searches(agenda, explicit_engine, indices);
  Schedule proofs(agenda, set_engine, indices);
  if (method == Method::Explicit) return searches.run_until(tuning::most_rounds, budget);
  if (method != Method::Auto) return proofs.run_until(tuning::most_rounds, budget);

  std::vector<std::size_t> invariances = indices;
  std::erase_if(invariances, [&](std::size_t index) { return !is_invariance(agenda.formula(index)); });
  const auto by_reachability = [&](const Budget& own) {
    check_invariances(agenda, invariances, findings.solver(), own);
  };
  const auto by_lemmas = [&](const Budget& own) {
    if (system.fairness().empty() || !techniques.abstraction) return;
    prove_within_lemmas(agenda, indices, findings.solver(), own);
  };
  // Their proofs are the only ones that are checked, so nothing may forestall them.
  if (settings.requires_checked) by_reachability(budget);
  SetEngine diagram_engine(system, agenda, Method::SlapFst, techniques, findings.solver());
  diagram_engine.insist_on_diagrams();
  Schedule diagrams(agenda, diagram_engine, techniques.finite_sets ? indices : std::vector<std::size_t>());
  // Most formulas are answered here, before a solver has been started.
  searches.run_until(1, budget);
  race(budget, {{[&](const Budget& own) { searches.run_until(tuning::most_rounds, own); }},
                {by_reachability},
                {[&](const Budget& own) { proofs.run_until(tuning::most_rounds, own); }},
                {[&](const Budget& own) { diagrams.run_until(tuning::most_rounds, own); },
                 tuning::delay_of_diagrams(budget), has_many_tokens(findings.model(), budget)},
                {by_lemmas, tuning::delay_of_lemmas(budget)}});
}

}  // namespace

void check_formulas(Findings& findings, const Budget& budget) {
  const std::vector<Ltl>& formulas = findings.question().ltl;
  const bool has_several_starts =
      std::ranges::any_of(formulas, has_a_premise) &&
      smallest_points(findings.model(), findings.model().initial, 2, budget).states.size() != 1;
  std::vector<std::size_t> direct;
  std::vector<Racer> racers;
  for (std::size_t index = 0; index < formulas.size(); ++index) {
    if (has_several_starts && has_a_premise(formulas[index])) {
      racers.push_back({[&, index](const Budget& own) { check_under_premise(findings, index, own); }});
    } else {
      direct.push_back(index);
    }
  }
  if (racers.empty()) return check_directly(findings, direct, budget);
  if (!direct.empty()) racers.push_back({[&](const Budget& own) { check_directly(findings, direct, own); }});
  race(budget, racers);
}

}  // namespace flatacc::ltl
