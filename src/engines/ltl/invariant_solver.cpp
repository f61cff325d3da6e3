#include "engines/ltl/invariant_solver.hpp"

#include <algorithm>

#include "engines/ltl/tuning.hpp"

namespace flatacc::ltl {

InvariantSolver::InvariantSolver(const Model& model, StateSet invariant, smt::Context& context, const Budget& budget)
    : model_(model),
      invariant_(std::move(invariant)),
      context_(context),
      budget_(budget),
      locations_(invariant_.size()) {}

std::optional<Point> InvariantSolver::find_point(Location location, const Formula& formula) {
  AtLocation& here = locations_[location];
  if (formula.is_false() || here.refuted.contains(formula)) return std::nullopt;
  budget_.spend(1 + here.points.size() / 2);
  const auto known = std::ranges::find_if(here.points, [&](const Point& point) { return formula.evaluate(point); });
  if (known != here.points.end()) {
    here.points.splice(here.points.begin(), here.points, known);
    return *known;
  }
  std::optional<Point> point = ask_z3(location, formula);
  if (point) {
    here.points.push_front(*point);
    if (here.points.size() > tuning::most_points_kept(budget_)) here.points.pop_back();
  } else {
    here.refuted.insert(formula);
  }
  return point;
}

std::optional<Point> InvariantSolver::ask_z3(Location location, const Formula& formula) {
  std::optional<smt::Solver>& solver = locations_[location].solver;
  if (!solver) solver.emplace(context_).add(domain(model_) && invariant_[location]);
  solver->push();
  solver->add(formula);
  std::optional<Point> point;
  if (solver->is_satisfiable(budget_)) {
    const std::vector<Var> read = formula.variables();
    const bool has_choices = !read.empty() && read.back() >= model_.dimension();
    point = solver->point((has_choices ? 2 : 1) * model_.dimension());
    point->resize(2 * model_.dimension());
  }
  solver->pop();
  return point;
}

}  // namespace flatacc::ltl
