#include "presburger/smt.hpp"

#include <z3.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>

namespace flatacc::smt {
namespace {

// z3 counts its own effort in "resources". A metered check runs in slices of them, so that racers can take turns.
constexpr unsigned resources_per_work = 4;
constexpr unsigned first_slice = 200'000;
constexpr unsigned last_slice = 1U << 30U;
constexpr Work work_per_check = 100;
constexpr Work work_per_node = 4;

/// Keeps z3 expressions alive until it is destroyed.
class Expressions {
 public:
  explicit Expressions(Z3_context z3) : z3_(z3), integers_(Z3_mk_int_sort(z3)) { keep(Z3_sort_to_ast(z3, integers_)); }
  Expressions(const Expressions&) = delete;
  ~Expressions() {
    for (Z3_ast expression : kept_) Z3_dec_ref(z3_, expression);
  }

  Z3_ast keep(Z3_ast expression) {
    if (expression == nullptr) throw Stopped(StopReason::SolverGaveUp);
    Z3_inc_ref(z3_, expression);
    kept_.push_back(expression);
    return expression;
  }

  Z3_ast variable(Var index) {
    if (variables_.size() <= index) variables_.resize(index + 1);
    if (variables_[index] == nullptr) {
      variables_[index] = keep(Z3_mk_const(z3_, Z3_mk_int_symbol(z3_, static_cast<int>(index)), integers_));
    }
    return variables_[index];
  }

  Z3_ast formula(const Formula& source) {
    if (const auto found = formulas_.find(source.identity()); found != formulas_.end()) return found->second.second;
    Z3_ast result = keep(source.is_atom() ? atom(source) : connective(source));
    formulas_.emplace(source.identity(), std::pair(source, result));
    return result;
  }

  std::size_t size() const { return formulas_.size(); }

 private:
  Z3_ast number(const Integer& value) {
    if (const auto small = value.to_int64()) return keep(Z3_mk_int64(z3_, *small, integers_));
    return keep(Z3_mk_numeral(z3_, value.to_string().c_str(), integers_));
  }

  Z3_ast product(const Integer& coefficient, Z3_ast factor) {
    if (coefficient == 1) return factor;
    const Z3_ast factors[] = {number(coefficient), factor};
    return keep(Z3_mk_mul(z3_, 2, factors));
  }

  Z3_ast sum(const Term& term, bool with_constant) {
    std::vector<Z3_ast> summands;
    for (const Monomial& monomial : term.monomials()) {
      summands.push_back(product(monomial.coefficient, variable(monomial.variable)));
    }
    for (const Quotient& quotient : term.quotients()) {
      Z3_ast dividend = sum(*quotient.dividend, true);
      summands.push_back(product(quotient.coefficient, keep(Z3_mk_div(z3_, dividend, number(quotient.divisor)))));
    }
    if (with_constant && term.constant() != 0) summands.push_back(number(term.constant()));
    return summands.size() == 1 ? summands.front() : keep(Z3_mk_add(z3_, summands.size(), summands.data()));
  }

  Z3_ast atom(const Formula& source) {
    Z3_ast left = sum(source.term(), false);
    Z3_ast right = number(-source.term().constant());
    return source.kind() == Formula::Kind::Zero ? Z3_mk_eq(z3_, left, right) : Z3_mk_ge(z3_, left, right);
  }

  Z3_ast connective(const Formula& source) {
    if (source.is_true()) return Z3_mk_true(z3_);
    if (source.is_false()) return Z3_mk_false(z3_);
    std::vector<Z3_ast> operands;
    for (const Formula& operand : source.operands()) operands.push_back(formula(operand));
    if (source.kind() == Formula::Kind::Not) return Z3_mk_not(z3_, operands.front());
    return (source.kind() == Formula::Kind::And ? Z3_mk_and : Z3_mk_or)(z3_, operands.size(), operands.data());
  }

  Z3_context z3_;
  Z3_sort integers_;
  std::vector<Z3_ast> kept_;
  std::vector<Z3_ast> variables_;
  std::unordered_map<const void*, std::pair<Formula, Z3_ast>> formulas_;
};

}  // namespace

struct Context::State {
  State() {
    Z3_config config = Z3_mk_config();
    z3 = Z3_mk_context_rc(config);
    Z3_del_config(config);
    Z3_set_error_handler(z3, nullptr);
  }
  State(const State&) = delete;
  ~State() { Z3_del_context(z3); }

  Z3_context z3;
  double resources_charged = 0;
};

Context::Context() = default;
Context::~Context() = default;

struct Solver::State {
  explicit State(Context::State& owner)
      : context(owner), z3(owner.z3), expressions(z3), solver(Z3_mk_simple_solver(z3)) {
    Z3_solver_inc_ref(z3, solver);
    configure();
  }
  State(const State&) = delete;
  ~State() {
    forget_model();
    Z3_solver_dec_ref(z3, solver);
  }

  void configure() const {
    Z3_params params = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, params);
    // The older simplex, without relevancy, is about 1.5 times faster on our queries.
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "arith.solver"), 2);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "relevancy"), 0);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"), slice);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, solver, params);
    Z3_params_dec_ref(z3, params);
  }

  void require_success() const {
    if (Z3_get_error_code(z3) != Z3_OK) throw Stopped(StopReason::SolverGaveUp);
  }

  void forget_model() {
    if (model != nullptr) Z3_model_dec_ref(z3, std::exchange(model, nullptr));
  }

  double resources_since_last_asked() const {
    Z3_stats statistics = Z3_solver_get_statistics(z3, solver);
    Z3_stats_inc_ref(z3, statistics);
    double total = context.resources_charged;
    for (unsigned i = 0; i < Z3_stats_size(z3, statistics); ++i) {
      if (std::string_view(Z3_stats_get_key(z3, statistics, i)) != "rlimit count") continue;
      total = Z3_stats_is_uint(z3, statistics, i) ? Z3_stats_get_uint_value(z3, statistics, i)
                                                  : Z3_stats_get_double_value(z3, statistics, i);
    }
    Z3_stats_dec_ref(z3, statistics);
    return std::max(0.0, total - std::exchange(context.resources_charged, total));
  }

  Z3_lbool check(const Budget& budget, const std::vector<Z3_ast>& assumptions, unsigned resources) {
    if (std::exchange(slice, resources) != resources) configure();
    const auto hook = budget.on_stop([this] { Z3_solver_interrupt(z3, solver); });
    return Z3_solver_check_assumptions(z3, solver, assumptions.size(), assumptions.data());
  }

  Z3_lbool check_in_slices(const Budget& budget, const std::vector<Z3_ast>& assumptions) {
    for (unsigned resources = first_slice;; resources = std::min(2 * resources, last_slice)) {
      const Z3_lbool answer = check(budget, assumptions, resources);
      const double used = resources_since_last_asked();
      budget.spend(static_cast<Work>(used / resources_per_work));
      if (answer != Z3_L_UNDEF || used < resources) return answer;
    }
  }

  Context::State& context;
  Z3_context z3;
  Expressions expressions;
  Z3_solver solver;
  Z3_model model = nullptr;
  std::vector<Z3_ast> switches;
  std::unordered_map<Z3_ast, Switch> switch_of;
  std::size_t nodes_charged = 0;
  unsigned slice = 0;  ///< 0 for no limit
};

Solver::Solver(Context& context) {
  if (!context.state_) context.state_ = std::make_unique<Context::State>();
  state_ = std::make_unique<State>(*context.state_);
}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

void Solver::add(const Formula& formula) {
  Z3_solver_assert(state_->z3, state_->solver, state_->expressions.formula(formula));
  state_->require_success();
}

Switch Solver::add_switched(const Formula& formula) {
  Z3_context z3 = state_->z3;
  Expressions& expressions = state_->expressions;
  Z3_ast flag = expressions.keep(Z3_mk_fresh_const(z3, "switch", Z3_mk_bool_sort(z3)));
  Z3_solver_assert(z3, state_->solver, expressions.keep(Z3_mk_implies(z3, flag, expressions.formula(formula))));
  state_->require_success();
  const Switch added{state_->switches.size()};
  state_->switches.push_back(flag);
  state_->switch_of.emplace(flag, added);
  return added;
}

void Solver::push() {
  Z3_solver_push(state_->z3, state_->solver);
  state_->require_success();
}

void Solver::pop() {
  Z3_solver_pop(state_->z3, state_->solver, 1);
  state_->require_success();
}

bool Solver::is_satisfiable(const Budget& budget, std::span<const Switch> switches) {
  State& state = *state_;
  state.forget_model();
  const std::size_t nodes = state.expressions.size();
  budget.spend(work_per_check + work_per_node * (nodes - std::exchange(state.nodes_charged, nodes)));
  std::vector<Z3_ast> assumptions;
  for (const Switch on : switches) assumptions.push_back(state.switches[on.index]);

  const Z3_lbool answer =
      budget.is_metered() ? state.check_in_slices(budget, assumptions) : state.check(budget, assumptions, 0);
  budget.spend(0);
  if (answer == Z3_L_UNDEF) throw Stopped(StopReason::SolverGaveUp);
  if (answer == Z3_L_FALSE) return false;
  Z3_model model = Z3_solver_get_model(state.z3, state.solver);
  state.require_success();
  Z3_model_inc_ref(state.z3, model);
  state.model = model;
  return true;
}

Integer Solver::value(Var variable) const {
  Z3_context z3 = state_->z3;
  Z3_func_decl declaration = Z3_get_app_decl(z3, Z3_to_app(z3, state_->expressions.variable(variable)));
  Z3_ast value = Z3_model_get_const_interp(z3, state_->model, declaration);
  if (value == nullptr) return 0;
  if (std::int64_t small = 0; Z3_get_numeral_int64(z3, value, &small)) return small;
  const std::optional<Integer> big = Integer::parse(Z3_get_numeral_string(z3, value));
  if (!big) throw Stopped(StopReason::SolverGaveUp);
  return *big;
}

Point Solver::point(std::size_t dimension) const {
  Point values;
  values.reserve(dimension);
  for (Var variable = 0; variable < dimension; ++variable) values.push_back(value(variable));
  return values;
}

std::vector<Switch> Solver::core() const {
  Z3_context z3 = state_->z3;
  Z3_ast_vector flags = Z3_solver_get_unsat_core(z3, state_->solver);
  state_->require_success();
  Z3_ast_vector_inc_ref(z3, flags);
  std::vector<Switch> needed;
  for (unsigned i = 0; i < Z3_ast_vector_size(z3, flags); ++i) {
    needed.push_back(state_->switch_of.at(Z3_ast_vector_get(z3, flags, i)));
  }
  Z3_ast_vector_dec_ref(z3, flags);
  return needed;
}

}  // namespace flatacc::smt
