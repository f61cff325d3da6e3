// Of the cubes without a sample, the best is the most surprising: the one that would have most samples if its literals
// were independent. A cube of rare literals may be empty by chance.
#include "engines/lemmas/samples.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <tuple>

#include "engines/lemmas/tuning.hpp"

namespace flatacc::lemmas {
namespace {

/// Each further literal costs this factor, so that a short cube wins among the like.
constexpr double price_of_a_literal = 0.5;
constexpr std::size_t words_per_work = 1024;

}  // namespace

/// A greedy cube first, and then branch and bound over ever longer ones.
class Samples::GapSearch {
 public:
  GapSearch(Samples& samples, const Literals& literals, const Budget& budget)
      : budget_(budget), all_(no_bits(samples.rows_.size())), tries_left_(tuning::cubes_compared(budget)) {
    for (std::size_t row = 0; row < samples.rows_.size(); ++row) insert(all_, row);
    const auto total = static_cast<double>(samples.rows_.size());
    for (const Literal& literal : literals) {
      const Column& column = samples.column_of(literal);
      const double share = (static_cast<double>(column.count) + 1) / (total + 1);
      if (column.count < samples.rows_.size())
        candidates_.push_back({literal, &column.bits, price_of_a_literal * share});
    }
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::weight);
    every_candidate_ = no_bits(candidates_.size());
    for (std::size_t i = 0; i < candidates_.size(); ++i) insert(every_candidate_, i);
    failing_.resize(samples.rows_.size());
  }

  std::optional<Literals> run() {
    if (!find_greedily()) return std::nullopt;
    for (std::size_t length = 2; best_.size() > 1 && length <= best_.size() + 1 && tries_left_ > 0; ++length)
      extend(all_, 1, 0, length);
    budget_.spend(1 + words_ / words_per_work);
    return best_;
  }

 private:
  struct Candidate {
    Literal literal;
    const Bits* bits;
    double weight;
  };

  bool find_greedily() {
    for (Bits left = all_; !is_none(left);) {
      const auto kept_by = [&](const Bits& bits) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < left.size(); ++i)
          count += static_cast<std::size_t>(std::popcount(left[i] & bits[i]));
        return count;
      };
      const Candidate* strictest = nullptr;
      std::size_t fewest = kept_by(left);
      for (const Candidate& candidate : candidates_) {
        const std::size_t kept = kept_by(*candidate.bits);
        if (kept < fewest) std::tie(strictest, fewest) = std::pair(&candidate, kept);
      }
      words_ += 4 * candidates_.size() * left.size();
      if (strictest == nullptr) return false;
      intersect(left, *strictest->bits);
      best_.push_back(strictest->literal);
      best_weight_ *= strictest->weight;
    }
    return true;
  }

  /// Adds `missing` more of the candidates from `first` on to the cube, which holds at the samples that are `left`.
  void extend(const Bits& left, double weight, std::size_t first, std::size_t missing) {
    Bits fewer;
    for (std::size_t i = first; i < candidates_.size() && tries_left_ > 0; ++i, --tries_left_) {
      const Candidate& candidate = candidates_[i];
      double at_best = weight;
      for (std::size_t more = 0; more < missing; ++more) at_best *= candidate.weight;
      if (at_best <= best_weight_) return;
      cube_.push_back(candidate.literal);
      if (missing == 2) {
        close(left, *candidate.bits, weight * candidate.weight);
      } else {
        intersect(fewer = left, *candidate.bits);
        words_ += left.size();
        if (fewer != left) extend(fewer, weight * candidate.weight, i + 1, missing - 1);
      }
      cube_.pop_back();
    }
  }

  /// The last literal must fail at each sample that is in both sets. A few samples mostly rule out all.
  void close(const Bits& left, const Bits& also, double weight) {
    closers_ = every_candidate_;
    for (std::size_t word = 0; word < left.size(); ++word) {
      for (std::uint64_t rows = left[word] & also[word]; rows != 0; rows &= rows - 1) {
        intersect(closers_, failing_at(word * word_bits + static_cast<std::size_t>(std::countr_zero(rows))));
        words_ += 4 + closers_.size();
        if (is_none(closers_)) return;
      }
    }
    std::size_t first = 0;
    while (!has(closers_, first)) ++first;
    if (weight * candidates_[first].weight <= best_weight_) return;
    best_weight_ = weight * candidates_[first].weight;
    best_ = cube_;
    best_.push_back(candidates_[first].literal);
  }

  const Bits& failing_at(std::size_t row) {
    Bits& failing = failing_[row];
    if (!failing.empty()) return failing;
    failing = no_bits(candidates_.size());
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      if (!has(*candidates_[i].bits, row)) insert(failing, i);
    }
    words_ += 2 * candidates_.size();
    return failing;
  }

  const Budget& budget_;
  Bits all_;
  std::vector<Candidate> candidates_;  ///< the most common first
  Bits every_candidate_, closers_;
  std::vector<Bits> failing_;  ///< by sample, once it is needed: the candidates that fail there
  Literals cube_, best_;
  double best_weight_ = 1;
  std::ptrdiff_t tries_left_;
  std::size_t words_ = 0;
};

std::optional<Literals> Samples::gap_around(const Values& values, const Vocabulary& vocabulary, const Budget& budget) {
  std::optional<Literals> cube = GapSearch(*this, vocabulary.literals_at(values), budget).run();
  if (cube) widen(*cube, vocabulary);
  return cube;
}

const Samples::Column& Samples::column_of(const Literal& literal) {
  Column& column = columns_[literal];
  column.bits.resize((rows_.size() + word_bits - 1) / word_bits);
  for (; column.known < rows_.size(); ++column.known) {
    if (!literal.holds_at(rows_[column.known][literal.term])) continue;
    insert(column.bits, column.known);
    ++column.count;
  }
  return column;
}

bool Samples::meets(const Literals& cube) {
  if (cube.empty()) return !rows_.empty();
  Bits left = column_of(cube.front()).bits;
  for (const Literal& literal : cube) intersect(left, column_of(literal).bits);
  return !is_none(left);
}

void Samples::widen(Literals& cube, const Vocabulary& vocabulary) {
  const auto take_if_empty = [&](Literals wider) {
    const bool is_empty = !meets(wider);
    if (is_empty) cube = std::move(wider);
    return is_empty;
  };
  for (std::size_t i = cube.size(); i-- > 0;) {
    Literals shorter = cube;
    shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
    take_if_empty(std::move(shorter));
  }
  for (std::size_t i = 0; i < cube.size(); ++i) {
    const auto take = [&](const Literal& weaker) {
      Literals wider = cube;
      wider[i] = weaker;
      return take_if_empty(std::move(wider));
    };
    while (std::ranges::any_of(vocabulary.weaker_than(cube[i]), take)) continue;
  }
}

}  // namespace flatacc::lemmas
