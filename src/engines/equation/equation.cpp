// First over the rationals, where a proof is an inductive invariant: take a marking of the target that the invariants
// so far allow, and exclude it by a half-space or a trap. If a marking is left, over the integers, with the numbers of
// firings as unknowns. A solution that no trap and no argument about order excludes is tried as a run.
#include "engines/equation/equation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "check/proof.hpp"
#include "net/history.hpp"
#include "net/linear_invariants.hpp"
#include "net/state_equation.hpp"
#include "portfolio/rounds.hpp"
#include "portfolio/walker.hpp"

namespace flatacc::equation {
namespace {

constexpr const char* equation_engine = "equation";
constexpr Work first_equation_allowance = 30'000;
constexpr std::size_t most_solutions_followed = 12;

class EquationSolver {
 public:
  EquationSolver(Findings& findings, const Budget& budget)
      : findings_(findings),
        budget_(budget),
        random_(findings.settings().seed),
        net_(findings.views().net()),
        flow_(flow_of(net_)),
        invariants_(net_, flow_) {}

  void solve(const Attempt& attempt) {
    const Formula target = over_places(net_, findings_.question().targets[attempt.target]);
    Progress& progress = progress_[attempt.target];
    if (!progress.needs_integers && refute_over_rationals(target, progress, attempt)) return;
    progress.needs_integers = true;
    solve_over_integers(target, progress, attempt);
  }

 private:
  struct Progress {
    std::vector<Formula> cuts;
    bool needs_integers = false;
    std::size_t solutions_followed = 0;
  };

  bool refute_over_rationals(const Formula& target, Progress& progress, const Attempt& attempt) {
    // One linear program on a large net may take longer than all its flows.
    if (attempt.round > 0) invariants_.add_conserved_sums(progress.cuts, attempt.budget);
    if (!invariants_.exclude(target, progress.cuts, prover_, attempt.budget)) return false;
    const std::string argument =
        progress.cuts.empty() ? "tokens cannot flow there"
                              : "excluded by " + counted(conjuncts(all_of(progress.cuts)).size(), "linear invariant");
    const auto prove = [&](const Budget&) {
      return Proof::by_invariant(over_locations(net_, invariants_.base() && all_of(progress.cuts)));
    };
    findings_.report_unreachable(attempt.target, {equation_engine, argument}, prove, prover_, budget_);
    return true;
  }

  /// What holds of every run besides the equation.
  std::vector<Formula> known_facts() const {
    std::vector<Formula> facts = facts_;
    facts.push_back(invariants_.base());
    facts.insert(facts.end(), invariants_.traps().begin(), invariants_.traps().end());
    return facts;
  }

  void solve_over_integers(const Formula& target, Progress& progress, const Attempt& attempt) {
    if (!equation_) equation_.emplace(net_, findings_.model().initial, flow_.possible);
    smt::Solver solver(prover_.context());
    solver.add(equation_->formula() && target && all_of(known_facts()));
    std::vector<smt::Switch> wishes;
    while (findings_.is_open(attempt.target) && progress.solutions_followed < most_solutions_followed) {
      if (!solver.is_satisfiable(attempt.budget, wishes)) {
        if (wishes.empty()) return report_refutation(attempt.target);
        wishes.clear();
        continue;
      }
      const Point solution = solver.point(equation_->dimension());
      if (const std::optional<Formula> fact = refine(solution, attempt.budget)) {
        solver.add(*fact);
        continue;
      }
      follow(solution, attempt.budget);
      ++progress.solutions_followed;
      wishes = {solver.add_switched(another_solution(solution))};
    }
  }

  std::optional<Formula> refine(const Point& solution, const Budget& budget) {
    if (std::optional<Formula> trap = invariants_.find_trap(solution, budget)) return trap;
    std::optional<Formula> fact = equation_->find_order_violation(solution);
    if (!fact) fact = find_dead_transition(solution, budget);
    if (fact) facts_.push_back(*fact);
    return fact;
  }

  /// One that the solution fires, though no solution of the equation enables it.
  std::optional<Formula> find_dead_transition(const Point& solution, const Budget& budget) {
    if (!coverer_) coverer_.emplace(net_, flow_.possible, Separator::Excludes::AllAbove);
    for (const TransitionId id : flow_.possible) {
      if (solution[equation_->firings(id)] == 0 || tested_.contains(id)) continue;
      const bool is_dead = coverer_->separate(net_.transitions[id].guard.needs, budget).has_value();
      tested_.insert(id);
      if (is_dead) return equal(Term::variable(equation_->firings(id)), 0);
    }
    return std::nullopt;
  }

  void follow(const Point& solution, const Budget& budget) {
    const std::optional<State> start = to_state(configuration_of(net_, equation_->start_of(solution)));
    if (!start) return;
    std::vector<std::int64_t> firings(net_.transitions.size());
    for (const TransitionId id : flow_.possible) {
      firings[id] = *std::min<Integer>(solution[equation_->firings(id)], largest_weight).to_int64();
    }
    if (!walker_)
      walker_.emplace(findings_, Origin{equation_engine, "fired from a solution of the state equation"}, budget_);
    walker_->follow(*start, firings, random_, budget);
  }

  /// A run may have to borrow tokens, so this asks for more firings of some transition.
  Formula another_solution(const Point& solution) {
    std::vector<Formula> more;
    for (const TransitionId id : flow_.possible) {
      const Var firings = equation_->firings(id);
      const Formula grows = greater(Term::variable(firings), solution[firings]);
      if (random_.one_in(2)) more.push_back(grows);
    }
    return any_of(std::move(more));
  }

  void report_refutation(std::size_t target) {
    findings_.report_unreachable(
        target, {equation_engine, "the state equation has no integer solution that could be a run"},
        [&](const Budget&) { return Proof{history_invariant(findings_.model(), known_facts())}; }, prover_, budget_);
  }

  Findings& findings_;
  const Budget& budget_;
  Random random_;
  Prover prover_;
  const Net& net_;
  Flow flow_;
  LinearInvariants invariants_;
  std::map<std::size_t, Progress> progress_;

  std::optional<StateEquation> equation_;
  std::vector<Formula> facts_;  ///< about the numbers of firings
  std::optional<Separator> coverer_;
  std::set<TransitionId> tested_;
  std::optional<Walker> walker_;
};

}  // namespace

void solve_state_equation(Findings& findings, const Budget& budget) {
  EquationSolver solver(findings, budget);
  work_in_rounds(findings, first_equation_allowance, budget, [&](const Attempt& attempt) { solver.solve(attempt); });
}

}  // namespace flatacc::equation
