#include "logic/horn.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <string_view>

#include "logic/smt_raw.hpp"
#include "logic/smt_reader.hpp"

namespace flatacc::inline logic::smt {
namespace {

[[noreturn]] void give_up() {
  throw Stopped(StopReason::SolverGaveUp);
}

class Query {
 public:
  Query(Z3_context z3, const ClauseSystem& system)
      : z3_(z3), system_(system), kept_(z3), engine_(made(Z3_mk_fixedpoint(z3))) {
    Z3_fixedpoint_inc_ref(z3_, engine_);
  }
  Query(const Query&) = delete;
  ~Query() { Z3_fixedpoint_dec_ref(z3_, engine_); }

  HornAnswer solve(const SpacerOptions& options, const Budget& budget) {
    for (const std::vector<Var>& arguments : system_.arguments) declare(arguments);
    for (const Clause& clause : system_.clauses) add(clause, budget);
    Z3_ast goal = kept_.keep(Z3_mk_app(z3_, predicates_[system_.goal], 0, nullptr));
    configure(options);
    Z3_lbool answer = Z3_L_UNDEF;
    {
      const auto hook = budget.on_stop([this] { Z3_interrupt(z3_); });
      answer = Z3_fixedpoint_query(z3_, engine_, goal);
    }
    if (answer == Z3_L_UNDEF) {
      const std::string_view error = Z3_get_error_msg(z3_, Z3_get_error_code(z3_));
      const bool ran_out =
          error.find("resource") != std::string_view::npos || error.find("cancel") != std::string_view::npos;
      budget.spend(ran_out ? options.most_work + 1 : 0);
      give_up();
    }
    budget.spend(0);
    return answer == Z3_L_FALSE ? solution(budget) : derivation();
  }

 private:
  void declare(const std::vector<Var>& arguments) {
    Z3_sort truth = Z3_mk_bool_sort(z3_);
    std::vector<Z3_sort> sorts;
    for (const Var x : arguments) sorts.push_back(system_.is_boolean[x] ? truth : kept_.integers());
    const std::string name = "at" + std::to_string(predicates_.size());
    Z3_func_decl predicate =
        Z3_mk_func_decl(z3_, Z3_mk_string_symbol(z3_, name.c_str()), sorts.size(), sorts.data(), truth);
    kept_.keep(Z3_func_decl_to_ast(z3_, predicate));
    Z3_fixedpoint_register_relation(z3_, engine_, predicate);
    predicates_.push_back(predicate);
  }

  void add(const Clause& clause, const Budget& budget) {
    if (clause.guard.is_false()) return;
    std::set<Var> variables(system_.arguments[clause.from].begin(), system_.arguments[clause.from].end());
    for (const Var x : clause.guard.variables()) variables.insert(x);
    for (const Var argument : system_.arguments[clause.to]) {
      for (const Var x : clause.image_of(argument).variables()) variables.insert(x);
    }
    budget.spend(variables.size());
    Expressions own(z3_);
    std::vector<Z3_app> bound;
    for (const Var x : variables) {
      if (system_.is_boolean_in(clause, x)) own.make_boolean(x);
      bound.push_back(Z3_to_app(z3_, own.variable(x)));
    }
    std::vector<Z3_ast> body = {own.formula(clause.guard)};
    if (clause.from != system_.start) body.push_back(apply(clause.from, Clause(), own));
    Z3_ast premise = own.keep(Z3_mk_and(z3_, body.size(), body.data()));
    Z3_ast rule = own.keep(Z3_mk_implies(z3_, premise, apply(clause.to, clause, own)));
    if (!bound.empty()) rule = own.keep(Z3_mk_forall_const(z3_, 0, bound.size(), bound.data(), 0, nullptr, rule));
    Z3_fixedpoint_add_rule(z3_, engine_, rule, nullptr);
    if (Z3_get_error_code(z3_) != Z3_OK) give_up();
  }

  Z3_ast apply(std::size_t predicate, const Clause& clause, Expressions& own) const {
    std::vector<Z3_ast> values;
    for (const Var x : system_.arguments[predicate]) {
      const Term value = clause.image_of(x);
      values.push_back(system_.is_boolean[x] ? own.formula(at_least(value, 1)) : own.term(value));
    }
    return own.keep(Z3_mk_app(z3_, predicates_[predicate], values.size(), values.data()));
  }

  void configure(const SpacerOptions& options) const {
    const Work most_work = std::min<Work>(options.most_work, std::numeric_limits<unsigned>::max() / resources_per_work);
    const auto name = [&](const char* text) { return Z3_mk_string_symbol(z3_, text); };
    Z3_params params = made(Z3_mk_params(z3_));
    Z3_params_inc_ref(z3_, params);
    Z3_params_set_symbol(z3_, params, name("engine"), name("spacer"));
    Z3_params_set_uint(z3_, params, name("rlimit"), most_work * resources_per_work);
    Z3_params_set_bool(z3_, params, name("ctrl_c"), false);
    Z3_params_set_bool(z3_, params, name("spacer.global"), options.has_global_guidance);
    // In z3 5.1 this rule goes on without a model if it is stopped at the wrong moment, and crashes.
    Z3_params_set_bool(z3_, params, name("spacer.gg.subsume"), false);
    Z3_params_set_uint(z3_, params, name("spacer.random_seed"), options.seed);
    // The answer must be about the predicates as they were given.
    for (const char* rewriting : {"xform.slice", "xform.inline_linear", "xform.inline_eager", "xform.coi",
                                  "xform.compress_unbound", "xform.subsumption_checker"}) {
      Z3_params_set_bool(z3_, params, name(rewriting), false);
    }
    Z3_fixedpoint_set_params(z3_, engine_, params);
    const bool is_accepted = Z3_get_error_code(z3_) == Z3_OK;
    Z3_params_dec_ref(z3_, params);
    if (!is_accepted) give_up();
  }

  HornAnswer solution(const Budget& budget) {
    constexpr int all_levels = -1;
    std::vector<Formula> formulas;
    for (std::size_t p = 0; p < predicates_.size(); ++p) {
      Z3_ast lemmas = kept_.keep(Z3_fixedpoint_get_cover_delta(z3_, engine_, all_levels, predicates_[p]));
      const auto argument_for = [&](Z3_ast variable) {
        if (variable == nullptr || Z3_get_ast_kind(z3_, variable) != Z3_VAR_AST) give_up();
        return system_.arguments[p].at(Z3_get_index_value(z3_, variable));
      };
      try {
        formulas.push_back(Reader(z3_, argument_for, budget).formula(lemmas));
      } catch (const Unsupported&) {
        give_up();
      }
    }
    return {std::move(formulas), {}};
  }

  /// The proof is a chain: each step has the clause first, the fact that it derives last, and between them the last
  /// step.
  HornAnswer derivation() {
    HornAnswer answer;
    for (Z3_ast step = kept_.keep(Z3_fixedpoint_get_answer(z3_, engine_)); step != nullptr;) {
      if (!Z3_is_app(z3_, step)) give_up();
      const std::vector<Z3_ast> parts = arguments_of(z3_, step);
      if (parts.empty()) give_up();
      if (std::optional<HornAnswer::Fact> fact = as_fact(parts.back())) answer.derivation.push_back(std::move(*fact));
      const auto premise =
          std::ranges::find_if(parts, [&](Z3_ast part) { return kind_of(z3_, part) == Z3_OP_PR_HYPER_RESOLVE; });
      step = premise == parts.end() ? nullptr : *premise;
    }
    std::ranges::reverse(answer.derivation);
    return answer;
  }

  std::optional<HornAnswer::Fact> as_fact(Z3_ast expression) const {
    if (!Z3_is_app(z3_, expression)) return std::nullopt;
    const auto predicate = std::ranges::find(predicates_, Z3_get_app_decl(z3_, Z3_to_app(z3_, expression)));
    if (predicate == predicates_.end() || *predicate == predicates_[system_.goal]) return std::nullopt;
    HornAnswer::Fact fact{static_cast<std::size_t>(predicate - predicates_.begin()), {}};
    for (Z3_ast argument : arguments_of(z3_, expression)) {
      if (!Z3_is_numeral_ast(z3_, argument) && Z3_get_bool_value(z3_, argument) == Z3_L_UNDEF) give_up();
      fact.values.push_back(numeral_value(z3_, argument));
    }
    return fact;
  }

  Z3_context z3_;
  const ClauseSystem& system_;
  Expressions kept_;
  Z3_fixedpoint engine_;
  std::vector<Z3_func_decl> predicates_;
};

}  // namespace

HornAnswer solve_clauses(const ClauseSystem& system, const SpacerOptions& options, const Budget& budget) {
  const RawContext context;
  return Query(context.z3, system).solve(options, budget);
}

}  // namespace flatacc::inline logic::smt
