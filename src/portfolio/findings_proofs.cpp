// Proofs that a target cannot be reached: how much work their checks get, and their way back to the outer model.
#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/haste.hpp"
#include "base/trace.hpp"
#include "check/proof.hpp"
#include "check/simulation.hpp"
#include "portfolio/findings.hpp"
#include "portfolio/tuning.hpp"
#include "transform/transformation.hpp"

namespace flatacc::inline portfolio {
namespace {

void require_no_flaw(const std::optional<std::string>& flaw, const Origin& origin) {
  if (flaw) throw SelfCheckFailed("the proof of the " + origin.engine + " engine is flawed: " + *flaw);
}

}  // namespace

void Findings::report_invariant_for(std::size_t target, const StateSet& set, Origin origin, Prover& prover,
                                    const Budget& budget) {
  const auto proof = std::make_shared<const Proof>(Proof::by_invariant(within_domain(model(), set)));
  require_no_flaw(ProofChecker(model(), prover, budget).find_flaw(*proof, question_.targets[target]), origin);
  accept_proof(target, std::move(origin), proof, prover, budget);
}

void Findings::report_unreachable(std::size_t target, Origin origin, const OnDemand<Proof>& prove, Prover& prover,
                                  const Budget& budget) {
  const Haste haste;
  std::shared_ptr<const Proof> confirmed;
  const Budget allowed = settings().needs_evidence ? budget : budget.for_work(work_for_a_proof);
  completes_within(budget, allowed, [&](const Budget& part) {
    std::optional<Proof> proof = in_wanted_form(prove(part), prover, part);
    if (!proof) return;
    require_no_flaw(ProofChecker(model(), prover, part).find_flaw(*proof, question_.targets[target]), origin);
    confirmed = std::make_shared<const Proof>(std::move(*proof));
  });
  if (confirmed) return accept_proof(target, std::move(origin), confirmed, prover, budget);
  report_unreachable(target, std::move(origin));
}

void Findings::report_unreachable(std::size_t target, Origin origin) {
  if (settings().needs_evidence) return;
  if (outer_ != nullptr) outer_->report_unreachable(target, carried_back(origin));
  origin.assurance = Assurance::Trusted;
  answer(target, {TargetAnswer::Kind::Unreachable, std::move(origin)});
}

void Findings::report_finite_set(const std::vector<std::size_t>& targets, const Origin& origin,
                                 const OnDemand<Proof>& prove, Prover& prover, const Budget& budget) {
  const auto check = [&](const Budget& part) {
    std::optional<Proof> made = in_wanted_form(prove(part), prover, part);
    if (!made) return;
    const auto proof = std::make_shared<const Proof>(std::move(*made));
    ProofChecker checker(model(), prover, part);
    for (const std::size_t target : targets) {
      if (!is_open(target)) continue;
      require_no_flaw(checker.find_flaw(*proof, question_.targets[target]), origin);
      accept_proof(target, origin, proof, prover, budget);
    }
  };
  if (std::ranges::any_of(targets, [&](std::size_t target) { return is_open(target); })) {
    within_spare_work(budget, check, extra_work_for_a_finite_set);
  }
  for (const std::size_t target : targets) report_unreachable(target, origin);
}

std::optional<Proof> Findings::in_wanted_form(std::optional<Proof> proof, Prover& prover, const Budget& budget) const {
  if (!proof || !settings().needs_invariants) return proof;
  std::optional<HistoryInvariant> invariant = as_invariant(*proof, model(), prover, budget);
  return invariant ? std::optional(Proof{std::move(*invariant)}) : std::nullopt;
}

void Findings::accept_proof(std::size_t target, Origin origin, const std::shared_ptr<const Proof>& proof,
                            Prover& prover, const Budget& budget) {
  trace(budget, origin.engine, "excludes target {}: {}", target + 1, origin.argument);
  if (outer_ != nullptr) {
    std::optional<Proof> mapped;
    outer_->within_spare_work(budget, [&](const Budget& part) { mapped = proof_outside(target, proof, prover, part); });
    if (mapped) {
      outer_->accept_proof(target, carried_back(origin), std::make_shared<const Proof>(std::move(*mapped)), prover,
                           budget);
    } else {
      trace(budget, "checker", "has not confirmed it on the original model");
      outer_->report_unreachable(target, carried_back(origin));
    }
  }
  origin.assurance = Assurance::Checked;
  answer(target, {TargetAnswer::Kind::Unreachable, std::move(origin), {}, proof});
}

/// From a proof that is confirmed here, one that is confirmed on the outer model. Unlike an engine's proof, the way
/// back is only a candidate.
std::optional<Proof> Findings::proof_outside(std::size_t target, const std::shared_ptr<const Proof>& proof,
                                             Prover& prover, const Budget& budget) {
  const Model& original = outer_->model();
  const StateSet& wanted = outer_->question_.targets[target];
  std::optional<Proof> candidate;
  if (const std::shared_ptr<const SimulationProof> followed = simulation(prover, budget)) {
    const StateSet& own = question_.targets[target];
    if (!maps_into(original, *followed, wanted, own, prover, budget)) return std::nullopt;
    candidate = {AbstractProof{followed, own, proof}};
    if (!settings().needs_invariants) return candidate;
    candidate = outer_->in_wanted_form(std::move(candidate), prover, budget);
  } else if (auto set = proof->invariant() != nullptr ? back_->invariant(*proof->invariant(), budget) : std::nullopt) {
    candidate = Proof::by_invariant(std::move(*set));
  }
  return candidate && excludes(*candidate, original, wanted, prover, budget) ? candidate : std::nullopt;
}

std::shared_ptr<const SimulationProof> Findings::simulation(Prover& prover, const Budget& budget) {
  std::unique_lock lock(mutex_);
  if (simulation_) return *simulation_;
  lock.unlock();
  std::shared_ptr<const SimulationProof> made = back_->simulation(model(), budget);
  if (const auto flaw = made ? find_flaw(outer_->model(), *made, prover, budget) : std::nullopt) {
    trace(budget, "checker", "cannot follow the transformation: {}", *flaw);
    made = nullptr;
  }
  lock.lock();
  if (!simulation_) simulation_ = std::move(made);
  return *simulation_;
}

void Findings::within_spare_work(const Budget& budget, const std::function<void(const Budget&)>& check, Work extra) {
  const Work spare = least_spare_work + extra + std::min(budget.spent() / search_per_spare_work, most_spare_work);
  const Work spent = spare_work_spent_;
  if (spare <= spent && !settings().needs_evidence) return;
  const Budget part = settings().needs_evidence ? budget.child() : budget.for_work(spare - spent);
  completes_within(budget, part, check);
  spare_work_spent_ += part.spent();
}

}  // namespace flatacc::inline portfolio
