#include "logic/smt.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "logic/smt_raw.hpp"

namespace flatacc::inline logic::smt {
namespace {

// A metered check runs in slices of resources, so that racers can take turns.
constexpr unsigned first_slice = 200'000;
constexpr unsigned last_slice = 1U << 30U;
constexpr Work work_per_check = 100;
constexpr Work work_per_node = 4;

}  // namespace

struct Context::State : RawContext {
  double resources_charged = 0;
};

Context::Context() = default;
Context::~Context() = default;

struct Solver::State {
  explicit State(Context::State& owner)
      : context(owner), z3(owner.z3), expressions(z3), solver(made(Z3_mk_simple_solver(z3))) {
    Z3_solver_inc_ref(z3, solver);
    configure();
  }
  State(const State&) = delete;
  ~State() {
    forget_model();
    Z3_solver_dec_ref(z3, solver);
  }

  void configure() const {
    Z3_params params = made(Z3_mk_params(z3));
    Z3_params_inc_ref(z3, params);
    // The older simplex, without relevancy, is about 1.5 times faster on our queries, but diverges on congruences.
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "arith.solver"), is_periodic ? 6 : 2);
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "relevancy"), 0);
    // The newer one else spends half of its time on bounds that seldom decide a literal.
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "arith.bprop_on_pivoted_rows"), false);
    // It loads no other theory then, and unlike QF_LIA it leaves equations as they are.
    Z3_params_set_symbol(z3, params, Z3_mk_string_symbol(z3, "smt.logic"), Z3_mk_string_symbol(z3, "QF_UFLIA"));
    Z3_params_set_uint(z3, params, Z3_mk_string_symbol(z3, "rlimit"), slice);
    Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, solver, params);
    Z3_params_dec_ref(z3, params);
  }

  void assert_expression(Z3_ast expression) {
    if (!is_periodic && expressions.has_quotient()) restart_for_quotients();
    Z3_solver_assert(z3, solver, expression);
    require_success();
    scopes.back().push_back(expression);
  }

  /// A solver keeps the arithmetic that it started with, so a new one takes over the assertions.
  void restart_for_quotients() {
    is_periodic = true;
    Z3_solver successor = made(Z3_mk_simple_solver(z3));
    Z3_solver_inc_ref(z3, successor);
    Z3_solver_dec_ref(z3, std::exchange(solver, successor));
    configure();
    for (std::size_t depth = 0; depth < scopes.size(); ++depth) {
      if (depth > 0) Z3_solver_push(z3, solver);
      require_success();
      for (Z3_ast expression : scopes[depth]) {
        Z3_solver_assert(z3, solver, expression);
        require_success();
      }
    }
  }

  void require_success() const {
    if (Z3_get_error_code(z3) != Z3_OK) throw Stopped(StopReason::SolverGaveUp);
  }

  void forget_model() {
    if (model != nullptr) Z3_model_dec_ref(z3, std::exchange(model, nullptr));
  }

  double resources_since_last_asked() const {
    Z3_stats statistics = made(Z3_solver_get_statistics(z3, solver));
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
  std::vector<std::vector<Z3_ast>> scopes{1};
  bool is_periodic = false;
  std::vector<Z3_ast> switches;
  std::unordered_map<Z3_ast, Switch> switch_of;
  std::size_t nodes_charged = 0;
  unsigned slice = 0;  ///< 0 for no limit
};

Solver::Solver(Context& context) {
  // To compact a model takes as long as a small query, and only matters for functions. No solver has this setting.
  static std::once_flag once;
  std::call_once(once, [] { Z3_global_param_set("model.compact", "false"); });
  if (!context.state_) context.state_ = std::make_unique<Context::State>();
  state_ = std::make_unique<State>(*context.state_);
}

Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

void Solver::make_boolean(Var variable) {
  state_->expressions.make_boolean(variable);
}

void Solver::add(const Formula& formula) {
  state_->assert_expression(state_->expressions.formula(formula));
}

Switch Solver::add_switched(const Formula& formula) {
  Z3_context z3 = state_->z3;
  Expressions& expressions = state_->expressions;
  Z3_ast flag = expressions.keep(Z3_mk_fresh_const(z3, "switch", Z3_mk_bool_sort(z3)));
  state_->assert_expression(expressions.keep(Z3_mk_implies(z3, flag, expressions.formula(formula))));
  const Switch added{state_->switches.size()};
  state_->switches.push_back(flag);
  state_->switch_of.emplace(flag, added);
  return added;
}

void Solver::push() {
  Z3_solver_push(state_->z3, state_->solver);
  state_->require_success();
  state_->scopes.emplace_back();
}

void Solver::pop() {
  Z3_solver_pop(state_->z3, state_->solver, 1);
  state_->require_success();
  state_->scopes.pop_back();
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
  return numeral_value(z3, value);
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

}  // namespace flatacc::inline logic::smt
