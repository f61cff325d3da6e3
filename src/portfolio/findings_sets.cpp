// An answer goes to the outer findings before it is entered here, as entering the last one stops the reporter.
#include <algorithm>
#include <span>
#include <unordered_set>
#include <utility>

#include "base/errors.hpp"
#include "base/haste.hpp"
#include "base/trace.hpp"
#include "check/proof.hpp"
#include "check/replay.hpp"
#include "model/nesting.hpp"
#include "portfolio/findings.hpp"
#include "transform/transformation.hpp"

namespace flatacc::inline portfolio {
namespace {

/// The intersection. Successive invariants share most of their conjuncts, which it keeps once.
StateSet narrowed(const StateSet& old, const StateSet& set) {
  StateSet both;
  for (const Formula& formula : intersection(old, set)) {
    std::vector<Formula> parts = formula.kind() == Formula::Kind::And ? formula.operands() : std::vector{formula};
    std::unordered_set<Formula> seen;
    std::erase_if(parts, [&](const Formula& part) { return !seen.insert(part).second; });
    both.push_back(all_of(std::move(parts)));
  }
  return both;
}

/// A run that has left its nested loops inside the target needs no further step.
void drop_overshoot(const Model& model, const StateSet& target, Witness& run, const Budget& budget) {
  if (!has_nesting(run.steps) || run.steps.back().is_nested()) return;
  std::optional<Configuration> before =
      replay(model, run.start, std::span(run.steps).first(run.steps.size() - 1), budget);
  if (!before || !contains(target, *before)) return;
  run.steps.pop_back();
  run.end = std::move(*before);
}

Origin with_assurance(Origin origin, bool is_checked) {
  origin.assurance = is_checked ? Assurance::Checked : Assurance::Trusted;
  return origin;
}

}  // namespace

void Findings::report_exact(const StateSet& set, Origin origin, Prover& prover, const Budget& budget,
                            const OnDemand<SetProof>& prove) {
  trace(budget, origin.engine, "has the exact set: {}", origin.argument);
  const Haste haste;
  if (!is_inductive(model(), set, question_.direction, prover, budget)) {
    throw SelfCheckFailed("the exact set of the " + origin.engine + " engine is not closed");
  }
  FoundSet found{within_domain(model(), set), with_assurance(std::move(origin), true)};
  exclude_targets(found, prover, budget);
  if (question_.wants_set && outer_ != nullptr) {
    outer_->report_exact(back_->set(found.set), carried_back(found.origin), prover, budget);
  } else if (question_.wants_set && prove && !has_exact_set()) {
    const auto check_from_below = [&](const Budget& part) {
      std::optional<SetProof> proof = prove(part);
      if (!proof || (settings().needs_regions && !proof->suits_a_certificate())) return;
      if (!is_reachable_throughout(*proof, model(), set, question_.direction, prover, part)) {
        throw SelfCheckFailed("the exact set of the " + found.origin.engine + " engine has a flawed proof");
      }
      found.proof = std::make_shared<const SetProof>(std::move(*proof));
    };
    // A limit that ends the check does not lose the set.
    completes_within(Budget(), budget, [&](const Budget& own) { within_spare_work(own, check_from_below); });
  }

  std::unique_lock lock(mutex_);
  if (known_.exact) return;
  if (settings().needs_evidence && question_.wants_set && !found.proof) {
    known_.over = std::move(found);
    return;
  }
  found.origin = with_assurance(std::move(found.origin), found.proof != nullptr);
  known_.exact = std::move(found);
  close(question_.direction == Direction::Forward ? Goal::PostStar : Goal::PreStar, lock);
}

void Findings::report_invariant(const StateSet& set, Origin origin, Prover& prover, const Budget& budget) {
  trace(budget, origin.engine, "has an invariant: {}", origin.argument);
  if (!is_inductive(model(), set, question_.direction, prover, budget)) {
    throw SelfCheckFailed("the invariant of the " + origin.engine + " engine is not inductive");
  }
  FoundSet found{{}, with_assurance(std::move(origin), true)};
  {
    const std::lock_guard lock(mutex_);
    found.set = known_.over ? narrowed(known_.over->set, set) : within_domain(model(), set);
    known_.over = found;
  }
  exclude_targets(found, prover, budget);
}

void Findings::report_under(const StateSet& set, Origin origin) {
  const std::lock_guard lock(mutex_);
  std::erase_if(subsets_, [&](const FoundSet& old) { return old.origin.engine == origin.engine; });
  subsets_.push_back({set, with_assurance(std::move(origin), false)});
}

void Findings::report_run(std::size_t target, Witness witness, Origin origin, const Budget& budget) {
  trace(budget, origin.engine, "reaches target {}: {}", target + 1, origin.argument);
  witness.steps = nest_loops(witness.steps);
  drop_overshoot(model(), question_.targets[target], witness, budget);
  if (!is_run_to(model(), witness, question_.targets[target], budget)) {
    throw SelfCheckFailed("a witness of the " + origin.engine + " engine does not replay");
  }
  if (outer_ != nullptr) outer_->report_run(target, back_->run(witness, target, budget), carried_back(origin), budget);
  answer(target, {TargetAnswer::Kind::Reached, with_assurance(std::move(origin), true), std::move(witness)});
}

std::vector<std::size_t> Findings::open_targets() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::size_t> open;
  for (std::size_t target = 0; target < known_.targets.size(); ++target) {
    if (known_.targets[target].kind == TargetAnswer::Kind::Open) open.push_back(target);
  }
  return open;
}

bool Findings::is_open(std::size_t target) const {
  const std::lock_guard lock(mutex_);
  return known_.targets[target].kind == TargetAnswer::Kind::Open;
}

bool Findings::has_exact_set() const {
  const std::lock_guard lock(mutex_);
  return known_.exact.has_value();
}

std::optional<StateSet> Findings::best_invariant() const {
  const std::lock_guard lock(mutex_);
  const std::optional<FoundSet>& best = known_.exact ? known_.exact : known_.over;
  return best ? std::optional(best->set) : std::nullopt;
}

void Findings::exclude_targets(const FoundSet& invariant, Prover& prover, const Budget& budget) {
  const auto proof = std::make_shared<const Proof>(Proof::by_invariant(invariant.set));
  for (const std::size_t target : open_targets()) {
    if (!find_member(model(), intersection(invariant.set, question_.targets[target]), prover, budget)) {
      accept_proof(target, invariant.origin, proof, prover, budget);
    }
  }
}

void Findings::answer(std::size_t target, TargetAnswer found) {
  std::unique_lock lock(mutex_);
  TargetAnswer& known = known_.targets[target];
  if (known.kind == TargetAnswer::Kind::Open) {
    known = std::move(found);
    return close(Goal::Targets, lock);
  }
  if (known.kind != found.kind) {
    throw SelfCheckFailed("the " + known.origin.engine + " and " + found.origin.engine + " engines disagree");
  }
  if (found.origin.is_checked() && !known.origin.is_checked()) known = std::move(found);
}

}  // namespace flatacc::inline portfolio
