#include "questions/ltl/evidence.hpp"

#include "base/errors.hpp"
#include "check/replay.hpp"
#include "portfolio/rounds.hpp"
#include "questions/reach/sets.hpp"

namespace flatacc::inline questions {

LtlEvidence::LtlEvidence(const TaskContext& context)
    : context_(context), places_(context.places_of<LtlProperty>()), found_(places_.size()) {
  for (std::size_t i = 0; i < places_.size(); ++i)
    provers_.emplace_back(context.model(), blank_claim(i), context.solver);
}

certify::LtlClaim LtlEvidence::blank_claim(std::size_t index) const {
  const Property& property = context_.request.properties[places_[index]];
  return {property.name, property.as<LtlProperty>()->formula, context_.document.fairness, {}};
}

bool LtlEvidence::attempt_proof(std::size_t index, unsigned attempts, const Budget& budget) {
  ltl::RankProver& prover = provers_[index];
  if (found_[index] || prover.has_given_up() || prover.attempts() >= attempts) return false;
  std::optional<ltl::RankProver::Proved> proved = prover.attempt(budget);
  const std::lock_guard lock(mutex_);
  found_[index] = std::move(proved);
  return true;
}

void LtlEvidence::seek_proof(std::size_t index, unsigned attempts, const Budget& budget) {
  while (attempt_proof(index, attempts, budget)) {
  }
}

void LtlEvidence::seek_proofs(const std::function<bool(std::size_t)>& is_wanted, unsigned attempts,
                              const Budget& budget) {
  for (bool may_go_on = true; may_go_on;) {
    may_go_on = false;
    for (std::size_t i = 0; i < provers_.size(); ++i) {
      if (is_wanted(i) && attempt_proof(i, attempts, budget)) may_go_on = true;
    }
  }
}

void LtlEvidence::keep_lasso(std::size_t index, const TemporalAnswer& answer, const Budget& budget) {
  certify::LtlClaim claim = blank_claim(index);
  const certify::LtlSubject subject(context_.model(), claim.formula, budget);
  Lasso lasso{*answer.witness, answer.loop.value_or(std::vector<Step>()), answer.set};
  lasso.stem.start.values.resize(subject.model.dimension());
  const std::optional<Configuration> end = replay(subject.model, lasso.stem.start, lasso.stem.steps, budget);
  if (!end || (lasso.recurrent && *end != lasso.stem.end)) return;
  lasso.stem.end = *end;
  if (!is_counterexample(subject.model, claim.fairness, subject.formula, lasso, budget)) return;
  claim.evidence = std::move(lasso);
  const std::lock_guard lock(mutex_);
  if (!found_[index]) found_[index] = {std::move(claim), {}};
}

TemporalAnswer LtlEvidence::confirmed(std::size_t index, TemporalAnswer answer) const {
  const std::lock_guard lock(mutex_);
  const LtlProof* proof = found_[index] ? std::get_if<LtlProof>(&found_[index]->claim.evidence) : nullptr;
  if (proof == nullptr) return answer;
  if (answer.verdict == Verdict::Violated) throw SelfCheckFailed("a formula has both a proof and a counterexample");
  const std::string argument = "no fair run is accepted, in " + counted(proof->cells.size(), "cell");
  return {.verdict = Verdict::Holds,
          .origin = {"abstraction", argument, Assurance::Checked},
          .rankings = found_[index]->rankings};
}

void LtlEvidence::add_claims(Result& result) const {
  const std::lock_guard lock(mutex_);
  for (const std::optional<ltl::RankProver::Proved>& found : found_) {
    if (!found) continue;
    certificate_of(context_.model(), result).ltl.push_back(std::make_shared<const certify::LtlClaim>(found->claim));
  }
}

}  // namespace flatacc::inline questions
