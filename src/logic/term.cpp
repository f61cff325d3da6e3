#include "logic/term.hpp"

#include <algorithm>
#include <iterator>

#include "base/random.hpp"

namespace flatacc::inline logic {
namespace {

std::strong_ordering compare_factors(const Monomial& a, const Monomial& b) {
  return a.variable <=> b.variable;
}

std::strong_ordering compare_factors(const Quotient& a, const Quotient& b) {
  if (a.divisor != b.divisor) return a.divisor <=> b.divisor;
  return a.dividend == b.dividend ? std::strong_ordering::equal : *a.dividend <=> *b.dividend;
}

/// Adds up neighbours with the same factor, and drops what cancels.
template <class Summand>
void collect(std::vector<Summand>& sorted) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (kept > 0 && compare_factors(sorted[kept - 1], sorted[i]) == 0) {
      sorted[kept - 1].coefficient += sorted[i].coefficient;
    } else {
      std::swap(sorted[kept++], sorted[i]);
    }
  }
  sorted.resize(kept);
  std::erase_if(sorted, [](const Summand& summand) { return summand.coefficient.sign() == 0; });
}

template <class Summand>
std::vector<Summand> add(const std::vector<Summand>& a, const std::vector<Summand>& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  std::vector<Summand> sum;
  sum.reserve(a.size() + b.size());
  std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(sum),
             [](const Summand& x, const Summand& y) { return compare_factors(x, y) < 0; });
  collect(sum);
  return sum;
}

}  // namespace

Term::Term(std::vector<Monomial> monomials, Integer constant)
    : monomials_(std::move(monomials)), constant_(std::move(constant)) {
  std::ranges::sort(monomials_, {}, &Monomial::variable);
  collect(monomials_);
}

Term Term::variable(Var variable) {
  Term term;
  term.monomials_.push_back({variable, 1});
  return term;
}

Integer Term::coefficient(Var variable) const {
  const auto found = std::ranges::lower_bound(monomials_, variable, {}, &Monomial::variable);
  return found != monomials_.end() && found->variable == variable ? found->coefficient : Integer();
}

Integer Term::content() const {
  Integer divisor;
  for (const Monomial& monomial : monomials_) divisor = gcd(divisor, monomial.coefficient);
  for (const Quotient& quotient : quotients_) divisor = gcd(divisor, quotient.coefficient);
  return divisor;
}

std::vector<Var> Term::variables() const {
  std::vector<Var> found;
  for (const Monomial& monomial : monomials_) found.push_back(monomial.variable);
  if (is_linear()) return found;
  for (const Quotient& quotient : quotients_) {
    for (const Var inner : quotient.dividend->variables()) found.push_back(inner);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Integer Term::evaluate(std::span<const Integer> point) const {
  Integer value = constant_;
  for (const Monomial& monomial : monomials_) value.add_product(monomial.coefficient, point[monomial.variable]);
  for (const Quotient& quotient : quotients_) {
    value += quotient.coefficient * floor_div(quotient.dividend->evaluate(point), quotient.divisor);
  }
  return value;
}

Term Term::substitute(const Substitution& substitution) const {
  std::vector<Monomial> monomials;
  Integer constant = constant_;
  Term nonlinear;
  for (const Monomial& monomial : monomials_) {
    const auto found = substitution.find(monomial.variable);
    if (found == substitution.end()) {
      monomials.push_back(monomial);
    } else if (found->second.is_linear()) {
      for (const Monomial& part : found->second.monomials_) {
        monomials.push_back({part.variable, monomial.coefficient * part.coefficient});
      }
      constant += monomial.coefficient * found->second.constant_;
    } else {
      nonlinear = nonlinear + monomial.coefficient * found->second;
    }
  }
  for (const Quotient& quotient : quotients_) {
    nonlinear =
        nonlinear + quotient.coefficient * floor_div(quotient.dividend->substitute(substitution), quotient.divisor);
  }
  Term linear(std::move(monomials), std::move(constant));
  if (nonlinear == Term()) return linear;
  return linear + nonlinear;
}

std::uint64_t Term::hash() const {
  std::uint64_t hash = constant_.hash();
  for (const Monomial& monomial : monomials_) {
    hash = combine_hashes(combine_hashes(hash, monomial.variable), monomial.coefficient.hash());
  }
  for (const Quotient& quotient : quotients_) {
    hash = combine_hashes(combine_hashes(hash, quotient.dividend->hash()), quotient.divisor.hash());
  }
  return hash;
}

Term operator+(const Term& a, const Term& b) {
  Term sum(a.constant_ + b.constant_);
  sum.monomials_ = add(a.monomials_, b.monomials_);
  sum.quotients_ = add(a.quotients_, b.quotients_);
  return sum;
}

Term operator*(const Integer& factor, Term term) {
  if (factor.sign() == 0) return {};
  for (Monomial& monomial : term.monomials_) monomial.coefficient *= factor;
  for (Quotient& quotient : term.quotients_) quotient.coefficient *= factor;
  term.constant_ *= factor;
  return term;
}

Term operator-(const Term& term) {
  return -1 * term;
}

Term operator-(const Term& a, const Term& b) {
  return a + -b;
}

Term floor_div(const Term& dividend, const Integer& divisor) {
  const Integer common = gcd(dividend.content(), divisor);
  Term reduced = dividend;
  for (Monomial& monomial : reduced.monomials_) monomial.coefficient = floor_div(monomial.coefficient, common);
  for (Quotient& quotient : reduced.quotients_) quotient.coefficient = floor_div(quotient.coefficient, common);
  reduced.constant_ = floor_div(reduced.constant_, common);
  if (common == divisor) return reduced;

  // Whole multiples leave the constant, so that shifted copies of a term share one quotient.
  const Integer rest = floor_div(divisor, common);
  Term result(floor_div(reduced.constant_, rest));
  reduced.constant_ = mod(reduced.constant_, rest);
  result.quotients_.push_back({1, std::make_shared<const Term>(std::move(reduced)), rest});
  return result;
}

Term mod(const Term& dividend, const Integer& divisor) {
  return dividend - divisor * floor_div(dividend, divisor);
}

std::strong_ordering operator<=>(const Term& a, const Term& b) {
  if (const auto order = a.monomials_ <=> b.monomials_; order != 0) return order;
  const auto order =
      std::lexicographical_compare_three_way(a.quotients_.begin(), a.quotients_.end(), b.quotients_.begin(),
                                             b.quotients_.end(), [](const Quotient& x, const Quotient& y) {
                                               const auto factors = compare_factors(x, y);
                                               return factors != 0 ? factors : x.coefficient <=> y.coefficient;
                                             });
  return order != 0 ? order : a.constant_ <=> b.constant_;
}

}  // namespace flatacc::inline logic
