#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "descent/samples.hpp"

namespace flatacc::descent {

/// Widens a point that seems unreachable to a region that holds no sample.
class Cutter {
 public:
  Cutter(const Model& model, const Samples& samples);

  /// A clause that fails at the point, which is no sample, and holds at every sample of its location.
  Formula clause_against(StateView point, const Budget& budget);

 private:
  /// A set of samples.
  using Bits = std::vector<std::uint64_t>;
  /// Ever weaker literals, of which a cube uses the first.
  using Ladder = std::vector<Formula>;
  using Cell = std::vector<Ladder>;
  using Separator = std::function<std::optional<Formula>(const std::vector<StateId>&)>;

  /// The thresholds at which cubes may test one term.
  struct Scale {
    Term term;
    std::vector<Integer> thresholds;
    std::vector<Formula> at_most;
    std::vector<Formula> above;
  };
  struct Column {
    CompiledFormula test;
    Bits bits;
    std::size_t known = 0;
  };

  const Bits& samples_where(const Formula& literal);
  Bits samples_in(const Cell& cell, std::size_t skipped = SIZE_MAX);
  Cell cell_around(const Point& point) const;
  void note_directions();

  std::optional<Formula> monotone_cut(StateView point, const Budget& budget);
  std::optional<Formula> cube_cut(Cell cell, const Budget& budget);
  std::optional<Formula> conditional_cut(Cell cell, const Separator& separate);
  /// Drops and weakens literals for as long as the cell holds no sample, and returns its negation.
  Formula widen(Cell cell);

  const Model& model_;
  const Samples& samples_;
  std::vector<Scale> scales_;
  std::unordered_map<Formula, Column> columns_;
  Formula here_;  ///< the location of the point, as a test on the last entry of a state
  /// The changes that steps between samples make.
  std::vector<SmallTerm> directions_;
  std::set<std::vector<std::int64_t>> known_directions_;
  /// The samples that are initial, or whose parent is at another location.
  std::vector<StateId> entries_;
  std::size_t noted_ = 0;
};

}  // namespace flatacc::descent
