#include "analysis/analysis.hpp"

#include <atomic>

#include "analysis/reach_tasks.hpp"
#include "runtime/race.hpp"

namespace flatacc {

Analysis::Analysis(const Document& document, Request request, Budget budget)
    : request_(std::move(request)), budget_(std::move(budget)) {
  tasks_.push_back(forward_task(document.model, request_));
  if (request_.pre_star) tasks_.push_back(pre_star_task(document.model, request_));
}

void Analysis::run(const std::function<void()>& on_answered) {
  std::atomic<std::size_t> unanswered = tasks_.size();
  std::vector<Racer> racers;
  for (const std::unique_ptr<Task>& task : tasks_) {
    racers.push_back({[&](const Budget& budget) {
      std::atomic_flag counted;
      const auto count_once = [&] {
        if (!counted.test_and_set() && --unanswered == 0 && on_answered) on_answered();
      };
      task->run(budget, count_once);
      count_once();
    }});
  }
  race(budget_, racers);
}

Result Analysis::result() const {
  const std::string reason = describe(budget_.stop_reason());
  Result result;
  for (const Property& property : request_.properties) {
    const bool has_engine = property.kind != Property::Kind::Ltl;
    result.properties.push_back({.name = property.name,
                                 .kind = property.kind,
                                 .reason = has_engine ? reason : "this version cannot check LTL"});
  }
  for (const std::unique_ptr<Task>& task : tasks_) task->report(result, reason);
  result.seconds = budget_.elapsed_seconds();
  return result;
}

Result analyse(const Document& document, Request request, const Budget& budget) {
  Analysis analysis(document, std::move(request), budget);
  analysis.run();
  return analysis.result();
}

}  // namespace flatacc
