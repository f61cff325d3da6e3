// A long loop is run concretely until its rounds seem to move along a line. As many periods as can be proved to do so
// are then skipped.
#include "check/replay.hpp"

#include <algorithm>
#include <utility>

#include "check/line.hpp"
#include "model/nesting.hpp"
#include "model/semantics.hpp"

namespace flatacc::inline check {
namespace {

constexpr std::size_t most_rounds_remembered = 4096;
/// Two periods of one round.
constexpr int least_rounds_to_skip = 2;

std::optional<Configuration> run_steps(const Model& model, Configuration start, std::span<const Step> steps,
                                       const Budget& budget);

class Loop {
 public:
  Loop(const Model& model, const Step& step, const Budget& budget) : model_(model), step_(step), budget_(budget) {}

  std::optional<Configuration> run(Configuration start) {
    current_ = std::move(start);
    for (std::size_t next_guess = 3; done_ < step_.times;) {
      if (!run_round()) return std::nullopt;
      done_ += 1;
      if (step_.times - done_ < least_rounds_to_skip) continue;
      budget_.spend(model_.dimension() / 64);
      history_.push_back(current_.values);
      if (history_.size() < next_guess) continue;
      skip_periods();
      history_.clear();
      next_guess = std::min(2 * next_guess, most_rounds_remembered);
    }
    return std::move(current_);
  }

 private:
  bool run_round() {
    budget_.spend(step_.body.size());
    if (step_.is_nested()) {
      std::optional<Configuration> next = run_steps(model_, std::move(current_), round_of(step_, done_), budget_);
      if (next) current_ = std::move(*next);
      return next.has_value();
    }
    return std::ranges::all_of(step_.word, [&](TransitionId letter) {
      budget_.spend(1 + model_.transitions[letter].updates.size() / 16);
      return fire_in_place(model_, model_.transitions[letter], current_, step_.choices);
    });
  }

  const Point& rounds_ago(std::size_t rounds) const { return history_[history_.size() - 1 - rounds]; }

  /// Whether the later half of the history, and at least two periods, lie on a line.
  bool seems_straight(std::size_t period) const {
    for (std::size_t age = 2 * period; age <= std::max(2 * period, history_.size() / 2); age += period) {
      for (Var x = 0; x < model_.dimension(); ++x) {
        if (rounds_ago(age - period)[x] - rounds_ago(age)[x] != rounds_ago(0)[x] - rounds_ago(period)[x]) return false;
      }
    }
    return true;
  }

  void skip_periods() {
    const Step rest = rounds_of(step_, done_, step_.times - done_);
    for (std::size_t period = 1; 2 * period < history_.size() && rest.times >= 2 * period; ++period) {
      if (!seems_straight(period)) continue;
      certify::Line line{current_, current_.values, period};
      for (Var x = 0; x < model_.dimension(); ++x) line.next[x] += current_.values[x] - rounds_ago(period)[x];
      const Integer periods = certify::periods_on(line, model_, rest, budget_);
      // A line that soon ends may be part of a longer period.
      if (periods * period < std::min<Integer>(history_.size(), rest.times - period)) continue;
      for (Var x = 0; x < model_.dimension(); ++x) current_.values[x] += periods * (line.next[x] - current_.values[x]);
      done_ += periods * period;
      return;
    }
  }

  const Model& model_;
  const Step& step_;
  const Budget& budget_;
  Configuration current_;
  Integer done_;
  std::vector<Point> history_;
};

std::optional<Configuration> run_steps(const Model& model, Configuration start, std::span<const Step> steps,
                                       const Budget& budget) {
  std::optional<Configuration> current = std::move(start);
  for (const Step& step : steps) {
    if (!current || step.times.sign() < 0) return std::nullopt;
    current = Loop(model, step, budget).run(std::move(*current));
  }
  return current;
}

bool is_well_formed(const Model& model, const Step& step, Var depth) {
  const auto reads_rounds = [&](const Term& term) { return term.is_constant() || term.variables().back() < depth; };
  const auto is_choice = [&](const auto& drift) {
    return step.choices.contains(drift.first) && drift.second.constant() == 0 && reads_rounds(drift.second);
  };
  return step.word.empty() == step.is_nested() && step.drift.times.constant() == 0 && reads_rounds(step.drift.times) &&
         (step.choices.empty() || (step.word.size() == 1 && count_of(step) == 1)) &&
         std::ranges::all_of(step.drift.choices, is_choice) &&
         std::ranges::all_of(step.word, [&](TransitionId letter) { return letter < model.transitions.size(); }) &&
         std::ranges::all_of(step.body, [&](const Step& inner) { return is_well_formed(model, inner, depth + 1); });
}

}  // namespace

std::optional<Configuration> replay(const Model& model, Configuration start, std::span<const Step> steps,
                                    const Budget& budget) {
  if (!std::ranges::all_of(steps, [&](const Step& step) { return is_well_formed(model, step, 0); }))
    return std::nullopt;
  return run_steps(model, std::move(start), steps, budget);
}

bool is_run_to(const Model& model, const Witness& witness, const StateSet& target, const Budget& budget) {
  const Configuration& start = witness.start;
  return start.location < model.locations.size() && start.values.size() == model.dimension() &&
         domain(model).evaluate(start.values) && contains(model.initial, start) &&
         replay(model, start, witness.steps, budget) == witness.end && contains(target, witness.end);
}

}  // namespace flatacc::inline check
