#pragma once

#include <list>
#include <optional>
#include <unordered_set>
#include <vector>

#include "logic/smt.hpp"
#include "model/model.hpp"

namespace flatacc::ltl {

/// Finds points of formulas among the configurations of an invariant, which z3 reads only once.
class InvariantSolver {
 public:
  InvariantSolver(const Model& model, StateSet invariant, smt::Context& context, const Budget& budget);

  /// It has primed variables too.
  std::optional<Point> find_point(Location location, const Formula& formula);

  const Model& model() const { return model_; }
  const StateSet& invariant() const { return invariant_; }
  smt::Context& context() const { return context_; }
  const Budget& budget() const { return budget_; }

 private:
  /// The states of an automaton share their guards, so most questions have the answer of an earlier one.
  struct AtLocation {
    std::optional<smt::Solver> solver;
    std::list<Point> points;  ///< the last to have served comes first
    std::unordered_set<Formula> refuted;
  };

  std::optional<Point> ask_z3(Location location, const Formula& formula);

  const Model& model_;
  StateSet invariant_;
  smt::Context& context_;
  const Budget& budget_;
  std::vector<AtLocation> locations_;
};

}  // namespace flatacc::ltl
