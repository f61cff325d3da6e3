#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "engines/ltl/rank_prover.hpp"
#include "questions/task.hpp"

namespace flatacc::inline questions {

/// What the checker can confirm about the LTL properties of a request, on the user's own model. They are numbered in
/// their order. One thread at a time seeks the proof of each, and any may report.
class LtlEvidence {
 public:
  explicit LtlEvidence(const TaskContext& context);

  /// Returns when the property has a proof, or has had this many attempts.
  void seek_proof(std::size_t index, unsigned attempts, const Budget& budget);
  /// The same for those that are wanted, which take turns.
  void seek_proofs(const std::function<bool(std::size_t)>& is_wanted, unsigned attempts, const Budget& budget);
  /// Writes down a counterexample for the certificate. It may have been found on a model that records more steps.
  void keep_lasso(std::size_t index, const TemporalAnswer& answer, const Budget& budget);

  /// The answer of the engines, or else the proof that stands in for it.
  TemporalAnswer confirmed(std::size_t index, TemporalAnswer answer) const;
  void add_claims(Result& result) const;

 private:
  certify::LtlClaim blank_claim(std::size_t index) const;
  /// False if there was no attempt left to make.
  bool attempt_proof(std::size_t index, unsigned attempts, const Budget& budget);

  TaskContext context_;
  std::vector<std::size_t> places_;
  std::deque<ltl::RankProver> provers_;
  mutable std::mutex mutex_;
  std::vector<std::optional<ltl::RankProver::Proved>> found_;
};

}  // namespace flatacc::inline questions
