// A ranking function is a sum of terms that are known not to be negative: counters, and what guards compare with 0.
// Its weights are fitted to sample steps by a linear program. The solver then checks each arc in full, and a step that
// breaks the claim becomes a further sample. A transition that only adds constants needs one sample and no check.
#include "engines/ltl/ranking.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "model/semantics.hpp"

namespace flatacc::ltl {
namespace {

constexpr int most_fittings = 24;
constexpr std::size_t most_kinds_of_guards = 16;

/// Beyond what follows from the domain.
std::set<Term> nonnegative_terms(const Model& model, const Formula& formula) {
  std::set<Term> terms;
  const auto may_be_negative = [&](const Monomial& m) {
    return m.coefficient < 0 || !model.variables[m.variable].is_natural();
  };
  for (const Formula& part : conjuncts(formula)) {
    if (part.kind() != Formula::Kind::NonNegative || part.variables().back() >= model.dimension()) continue;
    if (std::ranges::any_of(part.term().monomials(), may_be_negative)) terms.insert(part.term());
  }
  return terms;
}

/// The sides of the guards' comparisons that the invariant keeps from being negative on all these arcs.
std::set<Term> terms_bounded_throughout(std::span<const Arc* const> arcs, InvariantSolver& solver) {
  const Model& model = solver.model();
  std::set<Term> terms;
  for (const Transition& transition : model.transitions) {
    transition.guard.for_each_node([&](const Formula& node) {
      solver.budget().spend();
      if (node.is_atom() && node.variables().back() < model.dimension()) terms.insert({node.term(), -node.term()});
    });
  }
  std::map<Location, std::vector<Formula>> conditions;
  for (const Arc* arc : arcs) conditions[arc->location].push_back(arc->condition);
  std::erase_if(terms, [&](const Term& term) {
    solver.budget().spend(arcs.size() / 8);
    return nonnegative_terms(model, at_least(term, 0)).empty() ||
           std::ranges::any_of(arcs, [&](const Arc* arc) { return term.evaluate(arc->sample) < 0; }) ||
           std::ranges::any_of(conditions, [&](const auto& at) {
             return solver.find_point(at.first, less(term, 0) && any_of(at.second)).has_value();
           });
  });
  return terms;
}

class Fitter {
 public:
  Fitter(std::span<const Arc* const> arcs, InvariantSolver& solver) : arcs_(arcs), solver_(solver) {
    for (const Arc* arc : arcs) {
      samples_.push_back({arc->sample});
      if (effects_.contains(arc->transition)) continue;
      Substitution& effect = effects_[arc->transition];
      if (arc->transition != stutter) effect = step_effect(solver.model(), solver.model().transitions[arc->transition]);
      for (const auto& [variable, value] : effect) {
        if (solver.model().variables[variable].is_natural()) counters_.insert(Term::variable(variable));
      }
    }
  }

  /// `extra` terms are not negative on the arcs that are `eligible` to lower the function.
  std::optional<RankedArcs> fit(std::set<Term> extra, const std::vector<bool>& eligible, bool with_offsets) {
    extra.insert(counters_.begin(), counters_.end());
    terms_.assign(extra.begin(), extra.end());
    if (terms_.empty()) return std::nullopt;
    with_offsets_ = with_offsets;
    unknowns_.clear();
    smt::Solver program(solver_.context());
    std::vector<Monomial> drops;
    for (Var weight = 0; weight < terms_.size(); ++weight) program.add(at_least(Term::variable(weight), 0));
    for (std::size_t i = 0; i < arcs_.size(); ++i) {
      if (eligible[i]) drops.push_back({least_drop(i), 1});
    }
    const Term total_drop(std::move(drops), 0);
    for (const Monomial& drop : total_drop.monomials()) program.add(at_least(Term::variable(drop.variable), 0));
    program.add(at_least(total_drop, 1));

    std::unordered_set<Formula> stated;
    for (int fitting = 0; fitting < most_fittings; ++fitting) {
      for (std::size_t i = 0; i < arcs_.size(); ++i) {
        for (const Point& sample : samples_[i]) {
          const Formula demand = at_least(drop_at(i, sample), eligible[i] ? Term::variable(least_drop(i)) : 0);
          if (stated.insert(demand).second) program.add(demand);
        }
      }
      if (!program.is_satisfiable(solver_.budget())) break;
      if (std::optional<RankedArcs> ranked = confirm(program, eligible)) return ranked;
    }
    return std::nullopt;
  }

 private:
  /// The unknowns of the program: a weight for each term, and then these.
  enum class Unknown : std::uint8_t { Offset, Drop };

  Var unknown(Unknown kind, std::size_t index) {
    return unknowns_.try_emplace({kind, index}, terms_.size() + unknowns_.size()).first->second;
  }

  /// Without offsets the arcs of a transition go together, which keeps the program small.
  Var least_drop(std::size_t arc) { return unknown(Unknown::Drop, with_offsets_ ? arc : arcs_[arc]->transition); }

  Term offset_drop(const Arc& arc) {
    if (!with_offsets_) return 0;
    const Var source = unknown(Unknown::Offset, arc.source);
    return Term::variable(source) - Term::variable(unknown(Unknown::Offset, arc.target));
  }

  Term drop_at(std::size_t arc, const Point& before) {
    solver_.budget().spend(1 + terms_.size() / 8);
    Point after = before;
    for (const auto& [x, value] : effects_[arcs_[arc]->transition]) after[x] = value.evaluate(before);
    std::vector<Monomial> drop;
    for (Var i = 0; i < terms_.size(); ++i) drop.push_back({i, terms_[i].evaluate(before) - terms_[i].evaluate(after)});
    return Term(std::move(drop), 0) + offset_drop(*arcs_[arc]);
  }

  /// Checks the solution of the program on all steps, and keeps those that refute it as samples.
  std::optional<RankedArcs> confirm(const smt::Solver& program, const std::vector<bool>& eligible) {
    const Point solution = program.point(terms_.size() + unknowns_.size());
    RankedArcs ranked;
    Term& function = ranked.ranking.function;
    for (Var i = 0; i < terms_.size(); ++i) function = function + solution[i] * terms_[i];
    std::map<std::pair<bool, TransitionId>, Integer> least_drops;
    bool is_valid = true;
    for (std::size_t i = 0; i < arcs_.size(); ++i) {
      const Arc& arc = *arcs_[i];
      const Integer offset = offset_drop(arc).evaluate(solution);
      const Term drop = function - function.substitute(effects_[arc.transition]) + offset;
      const bool lowers = eligible[i] && (drop.is_constant() ? drop.constant() : solution[least_drop(i)]) > 0;
      if (auto step = solver_.find_point(arc.location, less(drop, lowers ? 1 : 0) && arc.condition)) {
        samples_[i].push_back(std::move(*step));
        is_valid = false;
      }
      ranked.ranking.has_offsets = ranked.ranking.has_offsets || offset != 0;
      if (lowers) ranked.finite.push_back(i);
      const Integer needed = Integer(lowers ? 1 : 0) - offset;
      Integer& least = least_drops.try_emplace({lowers, arc.transition}, needed).first->second;
      least = std::min(least, needed);
    }
    if (!is_valid || ranked.finite.empty()) return std::nullopt;
    for (const auto& [meaning, variable] : unknowns_) {
      if (meaning.first == Unknown::Offset) ranked.offsets[meaning.second] = solution[variable];
    }
    Integer lowest;
    for (const auto& [cell, offset] : ranked.offsets) lowest = std::min(lowest, offset);
    for (auto& [cell, offset] : ranked.offsets) offset -= lowest;
    for (const auto& [claim, least] : least_drops) {
      const auto [lowers, id] = claim;
      if (id != stutter) ranked.ranking.effects.push_back({id, lowers, where_it_drops(function, id, least)});
    }
    return ranked;
  }

  Formula where_it_drops(const Term& function, TransitionId id, const Integer& least) {
    Formula drops = at_least(function - function.substitute(effects_[id]), least);
    if (drops.is_true()) return drops;
    smt::Solver anywhere(solver_.context());
    anywhere.add(domain(solver_.model()) && step_condition(solver_.model(), solver_.model().transitions[id]) && !drops);
    return anywhere.is_satisfiable(solver_.budget()) ? drops : Formula::constant(true);
  }

  std::span<const Arc* const> arcs_;
  InvariantSolver& solver_;
  std::vector<std::vector<Point>> samples_;
  std::map<TransitionId, Substitution> effects_;
  std::set<Term> counters_;
  std::vector<Term> terms_;
  bool with_offsets_ = false;
  std::map<std::pair<Unknown, std::size_t>, Var> unknowns_;
};

}  // namespace

std::optional<RankedArcs> find_ranking(std::span<const Arc* const> arcs, InvariantSolver& solver) {
  Fitter fitter(arcs, solver);
  const bool has_several_cells = std::ranges::any_of(arcs, [](const Arc* arc) { return arc->source != arc->target; });
  const auto attempt = [&](const std::set<Term>& extra, const std::vector<bool>& eligible) {
    std::optional<RankedArcs> ranked = fitter.fit(extra, eligible, false);
    return ranked || !has_several_cells ? ranked : fitter.fit(extra, eligible, true);
  };
  if (auto ranked = attempt({}, std::vector<bool>(arcs.size(), true))) return ranked;

  std::vector<std::set<Term>> known;
  for (const Arc* arc : arcs) {
    solver.budget().spend(10);
    known.push_back(nonnegative_terms(solver.model(), arc->condition && solver.invariant()[arc->location]));
  }
  std::set<std::set<Term>> tried = {{}};
  for (const std::set<Term>& extra : known) {
    if (tried.size() > most_kinds_of_guards) break;
    if (!tried.insert(extra).second) continue;
    std::vector<bool> eligible;
    for (const std::set<Term>& own : known) eligible.push_back(std::ranges::includes(own, extra));
    if (auto ranked = attempt(extra, eligible)) return ranked;
  }
  const std::set<Term> bounded = terms_bounded_throughout(arcs, solver);
  return bounded.empty() ? std::nullopt : attempt(bounded, std::vector<bool>(arcs.size(), true));
}

}  // namespace flatacc::ltl
