#include "descent/samples.hpp"

#include <algorithm>
#include <cstdlib>
#include <queue>

namespace flatacc::descent {

std::int64_t size_of(StateView state) {
  std::int64_t size = 0;
  for (const Count value : state.first(state.size() - 1)) size += std::abs(std::int64_t{value});
  return size;
}

Samples::Samples(const Machine& machine, std::uint64_t seed)
    : machine_(machine),
      random_(seed),
      table_(machine.model().dimension() + 1),
      firings_(machine.model().transitions.size()) {}

StateId Samples::add(StateView state, std::optional<Edge> edge) {
  const auto [id, is_new] = table_.insert(state);
  if (edge) ++firings_[edge->word.back()];
  if (is_new) {
    states_.emplace_back(state.begin(), state.end());
    edges_.push_back(std::move(edge));
  }
  return id;
}

void Samples::add_smallest(const std::vector<StateId>& sources, std::size_t count, const Budget& budget) {
  using Entry = std::pair<std::int64_t, StateId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const StateId source : sources) queue.emplace(size_of(states_[source]), source);
  for (const std::size_t goal = size() + count; !queue.empty() && size() < goal;) {
    const StateId source = queue.top().second;
    queue.pop();
    budget.spend(work_per_expansion(states_[source]));
    machine_.for_each_successor(states_[source], [&](TransitionId transition, StateView next) {
      const std::size_t fresh = size();
      if (add(next, Edge{source, {transition}}) == fresh) queue.emplace(size_of(next), fresh);
    });
  }
}

void Samples::add_walk(StateId source, std::size_t steps, const Budget& budget) {
  State chosen;
  for (; steps > 0; --steps) {
    budget.spend(work_per_expansion(states_[source]));
    std::optional<TransitionId> taken;
    std::uint64_t best = 0;
    const bool prefers_rare = random_.one_in(2);
    machine_.for_each_successor(states_[source], [&](TransitionId transition, StateView next) {
      const std::uint64_t draw = random_.next() / (prefers_rare ? 1 + firings_[transition] : 1);
      if (draw < best) return;
      best = draw;
      taken = transition;
      chosen.assign(next.begin(), next.end());
    });
    if (!taken) return;
    source = add(chosen, Edge{source, {*taken}});
  }
}

Witness Samples::run_to(StateId id) const {
  Witness run{.end = to_configuration(states_[id])};
  for (; edges_[id]; id = edges_[id]->parent) {
    const Edge& edge = *edges_[id];
    const bool is_single = edge.word.size() == 1 && edge.times == 1;
    run.steps.push_back(is_single ? machine_.step_to(edge.word.front(), states_[id]) : Step{edge.word, edge.times});
  }
  std::ranges::reverse(run.steps);
  run.start = to_configuration(states_[id]);
  return run;
}

Work Samples::work_per_expansion(StateView state) const {
  return 2 + (machine_.leaving(location_of(state)).size() + state.size()) / 16;
}

}  // namespace flatacc::descent
