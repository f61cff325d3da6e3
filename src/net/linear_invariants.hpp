#pragma once

#include "logic/prover.hpp"
#include "net/flow.hpp"
#include "net/separator.hpp"

namespace flatacc::inline net {

/// Half-spaces and traps, found as they are needed and kept for later questions. All formulas are over places.
class LinearInvariants {
 public:
  /// The net and the flow outlive the object.
  LinearInvariants(const Net& net, const Flow& flow);

  /// Inductive. Each cut is inductive within it.
  const Formula& base() const { return base_; }

  /// Adds to `cuts` until they and the base exclude the set, and returns whether they do.
  bool exclude(const Formula& set, std::vector<Formula>& cuts, Prover& prover, const Budget& budget);
  /// Adds a basis of the weighted sums that no step changes, as one cut.
  void add_conserved_sums(std::vector<Formula>& cuts, const Budget& budget);
  /// Says that some trap, which is empty in this marking, holds a token.
  std::optional<Formula> find_trap(const Point& marking, const Budget& budget);
  const std::vector<Formula>& traps() const { return traps_; }

 private:
  std::optional<Formula> cut_off(const Point& marking, const Budget& budget);

  const Net& net_;
  const Flow& flow_;
  Formula base_;
  Formula domain_;
  Separator separator_;
  std::optional<Formula> all_sums_;
  std::vector<Formula> half_spaces_;
  std::vector<Formula> traps_;
};

/// An inductive invariant that needs no solver: the flow's, and a basis of the weighted sums that no step changes.
StateSet structural_invariant(const Model& model, const Budget& budget);

}  // namespace flatacc::inline net
