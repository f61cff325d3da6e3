#include "questions/ltl/task.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "base/race.hpp"
#include "check/closure.hpp"
#include "logic/quantifiers.hpp"
#include "model/last_step.hpp"
#include "questions/ltl/evidence.hpp"
#include "questions/temporal_answer.hpp"

namespace flatacc::inline questions {
namespace {

constexpr Work work_on_vacuity = 2'000'000;
/// Unless evidence is asked for, only the proofs by ranks are written down and checked, and they share this work.
constexpr Work spare_work_on_ranks = 600'000;
constexpr Work least_work_on_a_rank = 150'000;
/// Most counterexamples are found sooner.
constexpr Work delay_of_evidence = 100'000;
/// Some seconds. A property that has no proof by then keeps its verdict, and is left out of the certificate.
constexpr unsigned attempts_for_a_certificate = 4;

Question ltl_question(const TaskContext& context) {
  Question question{.wants_set = false, .fairness = context.document.fairness};
  for (const std::size_t place : context.places_of<LtlProperty>()) {
    question.ltl.push_back(context.request.properties[place].as<LtlProperty>()->formula);
  }
  return question;
}

class LtlTask : public Task {
 public:
  explicit LtlTask(const TaskContext& context) : context_(context), evidence_(context) {}

  void run(const Budget& budget, const std::function<void()>& /*on_answered*/) override {
    Question question = ltl_question(context_);
    if (std::ranges::any_of(question.ltl, speaks_of_steps)) last_step_.emplace(context_.model(), question.ltl, budget);
    portfolio_.emplace(context_.solver, asked_model(), std::move(question));
    has_started_ = true;
    context_.solver.settings().needs_evidence ? answer_with_evidence(budget) : answer_plainly(budget);
    const std::vector<TemporalAnswer> answers = confirmed_answers();
    const auto some = [&](Verdict verdict) {
      return std::ranges::count(answers, verdict, &TemporalAnswer::verdict) > 0;
    };
    if (!some(Verdict::Holds) || some(Verdict::Violated)) return;
    completes_within(budget, budget.for_work(work_on_vacuity),
                     [&](const Budget& part) { is_vacuous_ = lacks_fair_runs(part); });
  }

  void report(Result& result, const std::string& /*reason*/) const override {
    if (!has_started_) return;
    if (context_.request.certificate) evidence_.add_claims(result);
    const std::vector<TemporalAnswer> answers = confirmed_answers();
    std::size_t index = 0;
    for (const std::size_t place : context_.places_of<LtlProperty>()) {
      PropertyResult& property = result.properties[place];
      enter_answer(asked_model(), answers[index++], result.stop_reason, property);
      if (property.verdict == Verdict::Unknown) continue;
      const bool is_negated = context_.request.properties[place].as<LtlProperty>()->is_negated;
      if (is_negated) property.verdict = property.verdict == Verdict::Holds ? Verdict::Violated : Verdict::Holds;
      property.vacuous = is_vacuous_ && !is_negated;
      if (last_step_) forget_last_step(property);
    }
  }

 private:
  const Model& asked_model() const { return last_step_ ? last_step_->model() : context_.model(); }

  std::vector<TemporalAnswer> confirmed_answers() const {
    std::vector<TemporalAnswer> answers = portfolio_->knowledge().ltl;
    for (std::size_t i = 0; i < answers.size(); ++i) answers[i] = evidence_.confirmed(i, std::move(answers[i]));
    return answers;
  }

  void answer_plainly(const Budget& budget) {
    portfolio_->run(budget);
    const std::vector<TemporalAnswer> answers = portfolio_->knowledge().ltl;
    std::vector<Racer> racers;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (answers[i].verdict != Verdict::Holds || answers[i].origin.engine != "abstraction") continue;
      racers.push_back({[&, i](const Budget& own) {
        evidence_.seek_proof(i, attempts_for_a_certificate,
                             own.for_work(std::max(spare_work_on_ranks / racers.size(), least_work_on_a_rank)));
      }});
    }
    race(budget, racers);
  }

  /// Proofs are sought beside the engines too, so that a formula without an answer keeps none waiting.
  void answer_with_evidence(const Budget& budget) {
    const Settings& settings = context_.solver.settings();
    const unsigned attempts =
        settings.requires_checked ? std::numeric_limits<unsigned>::max() : attempts_for_a_certificate;
    const auto lacks_evidence = [&](std::size_t i) {
      const TemporalAnswer answer = portfolio_->knowledge().ltl[i];
      return answer.verdict != Verdict::Violated && (context_.request.certificate || !answer.origin.is_checked());
    };
    const Budget shared = budget.child();
    const auto by_engines = [&](const Budget& own) {
      portfolio_->run(own);
      shared.stop(StopReason::Finished);
    };
    const auto by_ranks = [&](const Budget& own) {
      evidence_.seek_proofs(lacks_evidence, attempts, own);
      if (std::ranges::count(confirmed_answers(), Verdict::Unknown, &TemporalAnswer::verdict) == 0) {
        shared.stop(StopReason::Finished);
      }
    };
    race(shared, {{by_engines}, {by_ranks, delay_of_evidence}});
    const std::vector<TemporalAnswer> answers = portfolio_->knowledge().ltl;
    // An SMT-LIB script holds no lasso. One is written down after a time limit too, as it has been replayed once.
    for (std::size_t i = 0; i < answers.size() && context_.request.certificate && !settings.needs_invariants; ++i) {
      if (answers[i].verdict == Verdict::Violated) evidence_.keep_lasso(i, answers[i], Budget());
    }
    evidence_.seek_proofs([&](std::size_t i) { return answers[i].verdict == Verdict::Holds && lacks_evidence(i); },
                          attempts, budget);
  }

  void forget_last_step(PropertyResult& property) const {
    if (property.witness) property.witness = last_step_->original_run(std::move(*property.witness));
    if (!property.recurrent) return;
    const auto last = static_cast<Var>(context_.model().dimension());
    for (Formula& part : *property.recurrent)
      part = exists({&last, 1}, part && at_least(Term::variable(last), 0), Budget());
  }

  bool lacks_fair_runs(const Budget& budget) const {
    const Model& model = context_.model();
    const std::vector<Fairness>& fairness = context_.document.fairness;
    // Any finite run can be continued to one that is weakly and strongly fair.
    if (std::ranges::count(fairness, Fairness::Kind::Unconditional, &Fairness::kind) == 0) {
      Prover prover;
      return !find_member(model, model.initial, prover, budget);
    }
    const Question question{
        .wants_set = false, .ltl = {Ltl{.atom = StateSet(model.locations.size())}}, .fairness = fairness};
    return context_.solver.ask(model, question, budget).ltl.front().verdict == Verdict::Holds;
  }

  TaskContext context_;
  LtlEvidence evidence_;
  /// Neither changes once it has started.
  std::optional<LastStepModel> last_step_;
  std::optional<Portfolio> portfolio_;
  std::atomic<bool> has_started_ = false;
  std::atomic<bool> is_vacuous_ = false;
};

}  // namespace

std::unique_ptr<Task> ltl_task(const TaskContext& context) {
  return context.places_of<LtlProperty>().empty() ? nullptr : std::make_unique<LtlTask>(context);
}

}  // namespace flatacc::inline questions
