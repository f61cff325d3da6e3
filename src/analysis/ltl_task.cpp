#include "analysis/ltl_task.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "analysis/engines.hpp"
#include "formats/ca_text.hpp"
#include "ltl/check.hpp"

namespace flatacc {
namespace {

std::string remark(const Model& model, const ltl::Ranking& ranking) {
  std::vector<std::string> names;
  for (const TransitionId id : ranking.lowered_by) {
    std::string name = ca_text(model, std::vector<Step>{{{id}, 1, {}}});
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return fmt::format("rank   {}{}, lowered by {}", ca_text(model, ranking.function),
                     ranking.has_offsets ? " plus a constant for each case" : "", fmt::join(names, ", "));
}

class LtlTask : public Task {
 public:
  LtlTask(const TaskContext& context, std::vector<std::size_t> places, std::vector<Ltl> formulas)
      : places_(std::move(places)),
        settings_{context.request.ltl, chosen_engines(context.request), context.request.seed},
        agenda_(context.model(), context.document.fairness, std::move(formulas)) {}

  void run(const Budget& budget, const std::function<void()>& /*on_answered*/) override {
    ltl::check(agenda_, settings_, budget);
    const std::vector<ltl::Answer> answers = agenda_.answers();
    const auto some = [&](ltl::Answer::Kind kind) { return std::ranges::count(answers, kind, &ltl::Answer::kind) > 0; };
    is_vacuous_ = some(ltl::Answer::Kind::Holds) && !some(ltl::Answer::Kind::Violated) &&
                  ltl::lacks_fair_runs(agenda_.model(), agenda_.fairness(), settings_, budget);
  }

  void report(Result& result, const std::string& /*reason*/) const override {
    std::vector<ltl::Answer> answers = agenda_.answers();
    for (std::size_t i = 0; i < answers.size(); ++i) enter(std::move(answers[i]), result.properties[places_[i]]);
  }

 private:
  void enter(ltl::Answer answer, PropertyResult& property) const {
    if (answer.kind == ltl::Answer::Kind::Open) {
      if (!answer.reason.empty()) property.reason = std::move(answer.reason);
      return;
    }
    property.verdict = answer.lasso ? Verdict::Violated : Verdict::Holds;
    property.origin = std::move(answer.origin);
    property.reason.clear();
    property.vacuous = is_vacuous_;
    if (answer.lasso) {
      property.witness = std::move(answer.lasso->stem);
      property.loop = std::move(answer.lasso->loop);
    }
    for (const ltl::Ranking& ranking : answer.rankings) {
      std::string line = remark(agenda_.model(), ranking);
      if (std::ranges::count(property.remarks, line) == 0) property.remarks.push_back(std::move(line));
    }
  }

  std::vector<std::size_t> places_;  ///< of each formula in the request
  ltl::Settings settings_;
  ltl::Agenda agenda_;
  std::atomic<bool> is_vacuous_ = false;
};

}  // namespace

std::unique_ptr<Task> ltl_task(const TaskContext& context) {
  std::vector<std::size_t> places;
  std::vector<Ltl> formulas;
  for (std::size_t i = 0; i < context.request.properties.size(); ++i) {
    const Property& property = context.request.properties[i];
    if (property.kind != Property::Kind::Ltl) continue;
    places.push_back(i);
    formulas.push_back(property.ltl);
  }
  if (places.empty()) return nullptr;
  return std::make_unique<LtlTask>(context, std::move(places), std::move(formulas));
}

}  // namespace flatacc
