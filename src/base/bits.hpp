#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace flatacc::inline base {

/// A set of small numbers, whose words can be combined directly.
using Bits = std::vector<std::uint64_t>;

constexpr std::size_t word_bits = 64;

/// The empty set of numbers below `count`.
inline Bits no_bits(std::size_t count) {
  return Bits((count + word_bits - 1) / word_bits);
}

inline bool has(const Bits& bits, std::size_t number) {
  return (bits[number / word_bits] >> (number % word_bits) & 1U) != 0;
}

inline void insert(Bits& bits, std::size_t number) {
  bits[number / word_bits] |= std::uint64_t{1} << (number % word_bits);
}

inline bool is_none(const Bits& bits) {
  return std::ranges::all_of(bits, std::logical_not());
}

inline void intersect(Bits& bits, const Bits& other) {
  std::ranges::transform(bits, other, bits.begin(), std::bit_and());
}

}  // namespace flatacc::inline base
