// A long loop is run concretely until its rounds seem to move along a line, x + j * d after j periods. One period is
// then run on the term x + j * d. If it arrives at x + (j + 1) * d, the guess is proved, and the guards along the way
// are a formula in j alone, which must hold for every j in range.
#include "certify/replay.hpp"

#include <algorithm>

#include "presburger/isl_set.hpp"

namespace flatacc {
namespace {

constexpr std::size_t most_rounds_remembered = 4096;

class Loop {
 public:
  Loop(const Model& model, const Step& step, const Budget& budget) : model_(model), step_(step), budget_(budget) {}

  std::optional<Configuration> run(Configuration current) {
    Integer remaining = step_.times;
    std::vector<Point> history;
    for (std::size_t next_guess = 3; remaining.sign() > 0; remaining -= 1) {
      if (history.size() == next_guess) {
        if (!skip_periods(history, current.values, remaining)) return std::nullopt;
        if (remaining == 0) break;
        history.clear();
        next_guess = std::min(2 * next_guess, most_rounds_remembered);
      }
      for (const TransitionId letter : step_.word) {
        budget_.spend(1 + model_.dimension() / 64);
        std::optional<Configuration> next = fire(model_, model_.transitions[letter], current, step_.choices);
        if (!next) return std::nullopt;
        current = std::move(*next);
      }
      history.push_back(current.values);
    }
    return current;
  }

 private:
  /// Advances as many whole periods as remain, if it can prove one. Returns false if a guard fails on the way.
  bool skip_periods(const std::vector<Point>& history, Point& values, Integer& remaining) const {
    for (std::size_t period = 1; 2 * period < history.size() && remaining >= 2 * period; ++period) {
      const Point& before = history[history.size() - 1 - period];
      const Point& earlier = history[history.size() - 1 - 2 * period];
      Substitution line;
      for (Var x = 0; x < values.size() && values[x] - before[x] == before[x] - earlier[x]; ++x) {
        line.emplace(x, values[x] + (values[x] - before[x]) * Term::variable(0));
      }
      if (line.size() < values.size()) continue;
      const std::optional<Formula> guards = guards_along(line, period);
      if (!guards) continue;
      const Integer periods = floor_div(remaining, period);
      if (!holds_below(*guards, periods)) return false;
      for (const auto& [x, term] : line) values[x] = term.evaluate(Point{periods});
      remaining -= periods * period;
      break;
    }
    return true;
  }

  /// The condition for one period from `line`, provided that it leads one place further along the line.
  std::optional<Formula> guards_along(const Substitution& line, std::size_t period) const {
    Substitution state = line;
    std::vector<Formula> guards;
    for (std::size_t i = 0; i < period * step_.word.size(); ++i) {
      const Transition& transition = model_.transitions[step_.word[i % step_.word.size()]];
      budget_.spend(1 + transition.updates.size());
      guards.push_back(step_condition(model_, transition).substitute(state));
      Substitution written;
      for (const auto& [x, term] : transition.updates) written.emplace(x, term.substitute(state));
      for (auto& [x, term] : written) state[x] = std::move(term);
    }
    const Substitution next = {{0, Term::variable(0) + 1}};
    for (const auto& [x, term] : line) {
      if (state.at(x) != term.substitute(next)) return std::nullopt;
    }
    return all_of(std::move(guards));
  }

  bool holds_below(const Formula& guards, const Integer& count) const {
    const Term j = Term::variable(0);
    return std::ranges::all_of(conjuncts(guards), [&](const Formula& guard) {
      // Only for a convex guard do the first and the last round vouch for those between.
      if (guard.is_atom() && guard.term().is_linear())
        return guard.evaluate(Point{0}) && guard.evaluate(Point{count - 1});
      isl::Context context(budget_);
      return isl::Set(context, 1, at_least(j, 0) && less(j, count) && !guard).is_empty();
    });
  }

  const Model& model_;
  const Step& step_;
  const Budget& budget_;
};

bool is_well_formed(const Model& model, const Step& step) {
  return !step.word.empty() && step.times.sign() >= 0 &&
         (step.choices.empty() || (step.word.size() == 1 && step.times == 1)) &&
         std::ranges::all_of(step.word, [&](TransitionId letter) { return letter < model.transitions.size(); });
}

}  // namespace

std::optional<Configuration> replay(const Model& model, Configuration start, std::span<const Step> steps,
                                    const Budget& budget) {
  std::optional<Configuration> current = std::move(start);
  for (const Step& step : steps) {
    if (!is_well_formed(model, step)) return std::nullopt;
    current = Loop(model, step, budget).run(std::move(*current));
    if (!current) break;
  }
  return current;
}

bool is_run_to(const Model& model, const Witness& witness, const StateSet& target, const Budget& budget) {
  const Configuration& start = witness.start;
  return start.location < model.locations.size() && start.values.size() == model.dimension() &&
         domain(model).evaluate(start.values) && contains(model.initial, start) &&
         replay(model, start, witness.steps, budget) == witness.end && contains(target, witness.end);
}

}  // namespace flatacc
