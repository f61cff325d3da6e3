#pragma once

#include "io/coloured/local_rules.hpp"

namespace flatacc::inline io::coloured {

/// What one colour can come to hold, for each population. They are numbered together, in the order of the populations.
class LocalStates {
 public:
  /// Throws an `InputError` if a colour seems to collect tokens without end.
  LocalStates(const ColouredNet& net, const LocalSystem& system, Start start, const Budget& budget);

  std::size_t size() const { return states_.size(); }
  const Holding& operator[](std::size_t state) const { return states_[state]; }
  /// Each with its number.
  const std::map<Holding, std::size_t>& of(std::size_t population) const { return numbers_[population]; }
  /// Nothing if the state lacks a token that is taken, or no run gets to the result.
  std::optional<std::size_t> after(std::size_t population, std::size_t state, const Change& change) const;

 private:
  void close(std::size_t population, const std::vector<std::optional<Integer>>& limits, const Budget& budget);

  const ColouredNet& net_;
  const LocalSystem& system_;
  std::vector<Holding> states_;
  std::vector<std::map<Holding, std::size_t>> numbers_;
};

}  // namespace flatacc::inline io::coloured
