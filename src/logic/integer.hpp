#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace flatacc::inline logic {

/// An integer of any size. A value that fits a machine word is held in one; GMP holds the others.
class Integer {
 public:
  Integer() = default;
  template <std::signed_integral T>
  Integer(T value) : small_(value) {}
  template <std::unsigned_integral T>
  Integer(T value) : small_(static_cast<std::int64_t>(value)) {
    if (small_ < 0) *this = *parse(std::to_string(value));
  }
  Integer(const Integer& other) : small_(other.small_), big_(other.big_ != nullptr ? copy(other.big_) : nullptr) {}
  Integer(Integer&& other) noexcept : small_(other.small_), big_(std::exchange(other.big_, nullptr)) {}
  Integer& operator=(Integer other) noexcept {
    small_ = other.small_;
    std::swap(big_, other.big_);
    return *this;
  }
  ~Integer() {
    if (big_ != nullptr) release(big_);
  }

  /// Decimal digits, after an optional minus sign.
  static std::optional<Integer> parse(std::string_view text);
  std::string to_string() const;

  std::optional<std::int64_t> to_int64() const { return big_ == nullptr ? std::optional(small_) : std::nullopt; }
  int sign() const { return static_cast<int>(small_ > 0) - static_cast<int>(small_ < 0); }
  std::uint64_t hash() const { return big_ == nullptr ? static_cast<std::uint64_t>(small_) : hash_big(); }

  friend Integer operator+(const Integer& a, const Integer& b) {
    std::int64_t sum = 0;
    return both_small(a, b) && !__builtin_add_overflow(a.small_, b.small_, &sum) ? sum : apply(Operation::Add, a, b);
  }
  friend Integer operator-(const Integer& a, const Integer& b) {
    std::int64_t rest = 0;
    return both_small(a, b) && !__builtin_sub_overflow(a.small_, b.small_, &rest) ? rest
                                                                                  : apply(Operation::Subtract, a, b);
  }
  friend Integer operator*(const Integer& a, const Integer& b) {
    std::int64_t product = 0;
    return both_small(a, b) && !__builtin_mul_overflow(a.small_, b.small_, &product) ? product
                                                                                     : apply(Operation::Multiply, a, b);
  }
  Integer operator-() const { return Integer() - *this; }
  Integer& operator+=(const Integer& other) { return *this = *this + other; }
  Integer& operator-=(const Integer& other) { return *this = *this - other; }
  Integer& operator*=(const Integer& other) { return *this = *this * other; }
  /// `+= a * b` for inner loops, with no temporary while all fit in a word.
  void add_product(const Integer& a, const Integer& b) {
    std::int64_t value = 0;
    if (big_ == nullptr && both_small(a, b) && !__builtin_mul_overflow(a.small_, b.small_, &value) &&
        !__builtin_add_overflow(value, small_, &value)) {
      small_ = value;
    } else {
      *this += a * b;
    }
  }

  friend bool operator==(const Integer& a, const Integer& b) {
    return both_small(a, b) ? a.small_ == b.small_ : compare_big(a, b) == 0;
  }
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return both_small(a, b) ? a.small_ <=> b.small_ : compare_big(a, b) <=> 0;
  }

  friend Integer floor_div(const Integer& dividend, const Integer& divisor);
  friend Integer gcd(const Integer& a, const Integer& b);

 private:
  struct Big;
  enum class Operation : std::uint8_t { Add, Subtract, Multiply, FloorDivide, Gcd };

  static bool both_small(const Integer& a, const Integer& b) { return a.big_ == nullptr && b.big_ == nullptr; }
  static Integer apply(Operation operation, const Integer& a, const Integer& b);
  static int compare_big(const Integer& a, const Integer& b);
  static Big* copy(const Big* big);
  static void release(Big* big);
  std::uint64_t hash_big() const;

  std::int64_t small_ = 0;  ///< the value, or only its sign if it is big
  Big* big_ = nullptr;
};

/// Rounds down. The divisor is not 0.
Integer floor_div(const Integer& dividend, const Integer& divisor);
/// Never negative.
Integer gcd(const Integer& a, const Integer& b);

inline Integer ceil_div(const Integer& dividend, const Integer& divisor) {
  return -floor_div(-dividend, divisor);
}
/// Has the sign of the divisor.
inline Integer mod(const Integer& dividend, const Integer& divisor) {
  return dividend - floor_div(dividend, divisor) * divisor;
}
inline Integer abs(const Integer& value) {
  return value.sign() < 0 ? -value : value;
}
inline Integer lcm(const Integer& a, const Integer& b) {
  return a.sign() == 0 ? a : abs(floor_div(a, gcd(a, b)) * b);
}
/// Lets fmt print an integer.
inline std::string format_as(const Integer& value) {
  return value.to_string();
}

}  // namespace flatacc::inline logic
