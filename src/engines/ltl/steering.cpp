#include "engines/ltl/steering.hpp"

#include <algorithm>
#include <bit>
#include "engines/ltl/tuning.hpp"

namespace flatacc::ltl {
namespace {

constexpr std::uint64_t weights = 1U << 20U;
/// Leaves room below it for `takes_turns_`.
constexpr std::uint64_t least_weight = std::uint64_t{1} << 48U;

}  // namespace

Steering::Steering(const Model& model, std::uint64_t seed, const Budget& budget)
    : random_(seed),
      keys_(model.transitions.size()),
      noise_(random_.one_in(2) ? 1 : weights << 1U >> random_.below(4)),
      period_(std::uint64_t{4} << random_.below(tuning::longest_period_exponent(budget))),
      takes_turns_(random_.one_in(8)) {
  for (std::size_t i = 0; i < keys_.size(); ++i) weights_.push_back(least_weight + random_.below(weights));
}

void Steering::arrange(std::vector<TransitionId>& transitions) {
  if (transitions.empty()) return;
  if (!takes_turns_ && random_.one_in(period_)) {
    weights_[transitions[random_.below(transitions.size())]] = least_weight + random_.below(weights);
  }
  for (const TransitionId id : transitions) keys_[id] = weights_[id] + (random_.next() & (noise_ - 1));
  std::ranges::sort(transitions, {}, [&](TransitionId id) { return std::pair(keys_[id], id); });
  if (takes_turns_) weights_[transitions.back()] = least_weight - ++turns_taken_ * noise_;
}

void Steering::arrange(std::vector<Automaton::Edge>& edges, AutomatonState source) {
  random_.shuffle(edges);
  if (random_.one_in(8)) return;
  std::ranges::stable_sort(edges, {}, [&](const Automaton::Edge& edge) {
    return std::pair(std::popcount(edge.marks), edge.target != source);
  });
}

}  // namespace flatacc::ltl
