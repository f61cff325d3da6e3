#pragma once

#include <cstdint>
#include <utility>

namespace flatacc::inline base {

/// Vigna's SplitMix64. Unlike the standard distributions, it gives the same numbers with every library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15U); }
  /// One of 0, ..., count - 1.
  std::uint64_t below(std::uint64_t count) { return next() % count; }
  /// One of low, ..., high.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(below(static_cast<std::uint64_t>(high - low) + 1));
  }
  bool one_in(std::uint64_t count) { return below(count) == 0; }
  template <class List>
  void shuffle(List& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

 private:
  std::uint64_t state_;
};

inline std::uint64_t combine_hashes(std::uint64_t seed, std::uint64_t value) {
  return Random::mix(seed + 0x9e3779b97f4a7c15U + value);
}

}  // namespace flatacc::inline base
