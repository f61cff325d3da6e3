#include "engines/ltl/agenda.hpp"

#include <utility>

#include "base/forked_call.hpp"
#include "base/trace.hpp"
#include "engines/ltl/short_lasso.hpp"
#include "search/short_runs.hpp"

namespace flatacc::ltl {

std::shared_ptr<const Translation> Agenda::translation(std::size_t index, Stuttering asked, Work work,
                                                       const Budget& budget) {
  Entry& entry = entries_[index];
  std::unique_lock lock(mutex_);
  if (entry.translation && entry.asked >= asked) return entry.translation;
  if (work < entry.work_worth_a_try[asked]) throw Stopped(StopReason::WorkLimit);
  lock.unlock();
  std::shared_ptr<const Translation> translation;
  const bool is_done = completes_within(budget, budget.for_work(work), [&](const Budget& part) {
    translation = std::make_shared<const Translation>(translate(formula(index), asked, part));
  });
  lock.lock();
  if (!is_done) {
    entry.work_worth_a_try[asked] = 2 * (work + ForkedCall::free_work);
    throw Stopped(StopReason::WorkLimit);
  }
  if (entry.translation && entry.asked >= asked) return entry.translation;
  entry.asked = asked;
  return entry.translation = std::move(translation);
}

std::shared_ptr<const Translation> Agenda::known_translation(std::size_t index) const {
  const std::lock_guard lock(mutex_);
  return entries_[index].translation;
}

std::shared_ptr<const Agenda::Pruned> Agenda::pruned(std::size_t index) const {
  const std::lock_guard lock(mutex_);
  return entries_[index].pruned;
}

void Agenda::report_pruned(std::size_t index, Pruned pruned) {
  trace(budget_, "abstraction", "prunes the automaton of formula {} by {} ranks", index + 1, pruned.rankings.size());
  const std::lock_guard lock(mutex_);
  entries_[index].pruned = std::make_shared<const Pruned>(std::move(pruned));
}

void Agenda::report_proof(std::size_t index, Origin origin, std::vector<Ranking> rankings) {
  TemporalAnswer answer{.verdict = Verdict::Holds, .origin = std::move(origin), .rankings = std::move(rankings)};
  findings_.report_verdict(Goal::Ltl, index, std::move(answer), budget_);
}

void Agenda::report_lasso(std::size_t index, Lasso lasso, Origin origin, const Budget& budget) {
  if (lasso.recurrent && !is_counterexample(system_.model(), system_.fairness(), formula(index), lasso, budget)) return;
  const std::shared_ptr<const Translation> known = known_translation(index);
  if (known) shorten_lasso(system_, known->automaton, lasso, work_on_shortening(budget), budget);
  TemporalAnswer answer{Verdict::Violated, std::move(origin), std::move(lasso.stem)};
  answer.set = std::move(lasso.recurrent);
  if (!answer.set) answer.loop = std::move(lasso.loop);
  findings_.report_verdict(Goal::Ltl, index, std::move(answer), budget);
}

void Agenda::share_lasso(std::size_t index, const Budget& budget) {
  TemporalAnswer shared = findings_.verdict(Goal::Ltl, index);
  if (!shared.loop) return;
  shared.origin.argument = "the counterexample to another property";
  const Lasso lasso{*shared.witness, *shared.loop};
  for (std::size_t other = 0; other < size(); ++other) {
    if (is_open(other) &&
        is_counterexample(findings_.model(), findings_.question().fairness, formula(other), lasso, budget)) {
      findings_.report_verdict(Goal::Ltl, other, shared, budget);
    }
  }
}

void Agenda::report_reason(std::size_t index, const std::string& way, std::string reason) {
  const std::lock_guard lock(mutex_);
  entries_[index].reasons[way] = std::move(reason);
  std::string all;
  for (const auto& [name, text] : entries_[index].reasons) {
    if (all.find(text) == std::string::npos) all += (all.empty() ? "" : "; ") + text;
  }
  findings_.report_reason(Goal::Ltl, index, std::move(all));
}

}  // namespace flatacc::ltl
