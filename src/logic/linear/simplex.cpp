#include "logic/linear/simplex.hpp"

#include <algorithm>

namespace flatacc::inline logic {
namespace {

constexpr int branches_to_solve = 24;
constexpr int branches_to_exclude = 6;
constexpr std::size_t entries_per_work = 100;

}  // namespace

Simplex::Simplex(const Polyhedron& polyhedron, const Budget& budget) : budget_(budget) {
  // Sums of columns with their bounds: first the constraints, then the remainders of the quotients.
  std::vector<std::pair<Term, Interval>> sums(polyhedron.constraints().size());
  for (std::size_t i = 0; i < polyhedron.constraints().size(); ++i) {
    const Formula& atom = polyhedron.constraints()[i];
    const Term sum = linear(atom.term(), polyhedron, sums);
    sums[i] = {sum, {0, atom.kind() == Formula::Kind::Zero ? std::optional<Integer>(0) : std::nullopt}};
  }
  one_ = add_column({1, 1});
  for (auto& [sum, values] : sums) {
    Row& row = rows_.emplace_back(add_unknown(std::move(values)), 1, std::vector<Integer>(columns_.size()));
    for (const auto& [column, coefficient] : sum.monomials()) row.entries[column] = coefficient;
    row.entries[one_] = sum.constant();
    slacks_.push_back(row.basic);
  }
  budget_.spend(1 + rows_.size() + rows_.size() * columns_.size() / entries_per_work);
}

Simplex::Unknown Simplex::add_unknown(Interval values) {
  bounds_.push_back(std::move(values));
  return bounds_.size() - 1;
}

Simplex::Unknown Simplex::add_column(Interval values) {
  columns_.push_back({bounds_.size(), values.nearest(0)});
  return add_unknown(std::move(values));
}

Term Simplex::linear(const Term& term, const Polyhedron& polyhedron, std::vector<std::pair<Term, Interval>>& sums) {
  std::vector<Monomial> monomials;
  for (const auto& [x, coefficient] : term.monomials()) {
    const auto [entry, is_new] = variables_.try_emplace(x);
    if (is_new) entry->second = add_column(polyhedron.bounds()[x]);
    monomials.push_back({static_cast<Var>(entry->second), coefficient});
  }
  for (const Quotient& quotient : term.quotients()) {
    const auto [entry, is_new] = quotients_.try_emplace({*quotient.dividend, quotient.divisor});
    if (is_new) {
      entry->second = add_column({});
      Term remainder = linear(*quotient.dividend, polyhedron, sums) - quotient.divisor * Term::variable(entry->second);
      sums.emplace_back(std::move(remainder), Interval{0, quotient.divisor - 1});
    }
    monomials.push_back({static_cast<Var>(entry->second), quotient.coefficient});
  }
  return {std::move(monomials), term.constant()};
}

Simplex::Unknown Simplex::add(const Term& term, const Polyhedron& polyhedron) {
  std::vector<std::pair<Term, Interval>> remainders;
  const Term sum = linear(term, polyhedron, remainders);
  for (Row& row : rows_) row.entries.resize(columns_.size());
  for (auto& [remainder, values] : remainders) add_row(remainder, std::move(values));
  const std::vector<Monomial>& summands = sum.monomials();
  const bool is_variable = term.is_linear() && summands.size() == 1 && summands[0].coefficient == 1;
  return is_variable && sum.constant() == 0 ? summands[0].variable : add_row(sum, {});
}

/// The variables of the sum are unknowns, which may have become basic.
Simplex::Unknown Simplex::add_row(const Term& sum, Interval values) {
  Row row{add_unknown(std::move(values)), 1, std::vector<Integer>(columns_.size())};
  const auto include = [&](Unknown unknown, const Integer& coefficient) {
    if (const auto column = std::ranges::find(columns_, unknown, &Column::unknown); column != columns_.end()) {
      row.entries[column - columns_.begin()] += coefficient * row.denominator;
      return;
    }
    const Row& other = *std::ranges::find(rows_, unknown, &Row::basic);
    const Integer factor = coefficient * row.denominator;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      row.entries[j] = row.entries[j] * other.denominator + factor * other.entries[j];
    }
    row.denominator *= other.denominator;
  };
  for (const auto& [unknown, coefficient] : sum.monomials()) include(unknown, coefficient);
  include(one_, sum.constant());
  budget_.spend(1 + sum.monomials().size() * columns_.size() / entries_per_work);
  return rows_.emplace_back(std::move(row)).basic;
}

Integer Simplex::numerator(const Row& row) const {
  Integer sum;
  for (std::size_t j = 0; j < columns_.size(); ++j) sum.add_product(row.entries[j], columns_[j].value);
  return sum;
}

void Simplex::restrict(Unknown unknown, Interval values) {
  const auto column = std::ranges::find(columns_, unknown, &Column::unknown);
  if (column != columns_.end()) column->value = values.nearest(column->value);
  bounds_[unknown] = std::move(values);
}

/// The least unknown that can move the row in the direction. Always taking the least rules out cycling (Bland).
std::optional<std::size_t> Simplex::entering_column(const Row& row, int direction) const {
  std::optional<std::size_t> best;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const int way = row.entries[j].sign() * direction;
    if (way == 0) continue;
    const auto& [unknown, value] = columns_[j];
    if ((way > 0 ? bounds_[unknown].upper : bounds_[unknown].lower) == value) continue;
    if (!best || unknown < columns_[*best].unknown) best = j;
  }
  return best;
}

void Simplex::pivot(Row& row, std::size_t column) {
  std::swap(row.basic, columns_[column].unknown);
  std::swap(row.denominator, row.entries[column]);
  // Now denominator * basic = entries[column] * its unknown - the other summands.
  const bool is_negative = row.denominator.sign() < 0;
  row.denominator = abs(row.denominator);
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if ((j == column) == is_negative) row.entries[j] = -row.entries[j];
  }
  for (Row& other : rows_) {
    if (&other == &row || other.entries[column].sign() == 0) continue;
    const Integer factor = std::exchange(other.entries[column], 0);
    if (row.denominator != 1) {
      other.denominator *= row.denominator;
      for (Integer& entry : other.entries) entry *= row.denominator;
    }
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      if (row.entries[j].sign() != 0) other.entries[j].add_product(factor, row.entries[j]);
    }
    Integer common = other.denominator;
    for (std::size_t j = 0; j < columns_.size() && common != 1; ++j) common = gcd(common, other.entries[j]);
    if (common == 1) continue;
    other.denominator = floor_div(other.denominator, common);
    for (Integer& entry : other.entries) entry = floor_div(entry, common);
  }
}

/// The row cannot move in the direction, as each column is at the bound that suits it best.
void Simplex::blame_bounds(const Row& row, int direction, std::vector<Side>& culprits) const {
  culprits.push_back({row.basic, direction < 0});
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (const int way = row.entries[j].sign() * direction; way != 0) culprits.push_back({columns_[j].unknown, way > 0});
  }
}

void Simplex::blame_fixed_columns(const Row& row, std::vector<Side>& culprits) const {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const Unknown unknown = columns_[j].unknown;
    if (row.entries[j].sign() == 0 || !bounds_[unknown].is_point()) continue;
    culprits.insert(culprits.end(), {Side{unknown, false}, Side{unknown, true}});
  }
}

bool Simplex::has_rational_point(std::vector<Side>* culprits) {
  std::vector<std::size_t> nonzero;
  nonzero.reserve(columns_.size());
  while (true) {
    budget_.spend(1 + rows_.size() * columns_.size() / entries_per_work);
    // Most columns are at 0, and need no look for each row.
    nonzero.clear();
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      if (columns_[j].value.sign() != 0) nonzero.push_back(j);
    }
    Row* broken = nullptr;
    int direction = 0;
    for (Row& row : rows_) {
      const auto& [lower, upper] = bounds_[row.basic];
      if ((!lower && !upper) || (broken != nullptr && broken->basic < row.basic)) continue;
      Integer value;
      for (const std::size_t j : nonzero) value.add_product(row.entries[j], columns_[j].value);
      const bool is_low = lower && value < *lower * row.denominator;
      if (!is_low && (!upper || value <= *upper * row.denominator)) continue;
      broken = &row;
      direction = is_low ? 1 : -1;
    }
    if (broken == nullptr) return true;
    const std::optional<std::size_t> column = entering_column(*broken, direction);
    if (!column) {
      if (culprits != nullptr) blame_bounds(*broken, direction, *culprits);
      return false;
    }
    columns_[*column].value = direction > 0 ? *bounds_[broken->basic].lower : *bounds_[broken->basic].upper;
    pivot(*broken, *column);
  }
}

/// The summands that can vary change the row by multiples of their common divisor only.
bool Simplex::may_be_whole(const Row& row) const {
  Integer step = row.denominator;
  for (std::size_t j = 0; j < columns_.size() && step != 1; ++j) {
    if (!bounds_[columns_[j].unknown].is_point()) step = gcd(step, row.entries[j]);
  }
  return mod(numerator(row), step) == 0;
}

Simplex::Outcome Simplex::branch(int& allowance, std::vector<Side>* culprits) {
  if (!has_rational_point(culprits)) return Outcome::Empty;
  const Row* fractional = nullptr;
  for (const Row& row : rows_) {
    if (row.denominator == 1 || mod(numerator(row), row.denominator) == 0) continue;
    if (!may_be_whole(row)) {
      if (culprits != nullptr) blame_fixed_columns(row, *culprits);
      return Outcome::Empty;
    }
    if (fractional == nullptr || row.basic < fractional->basic) fractional = &row;
  }
  if (fractional == nullptr) return Outcome::Found;
  if (--allowance < 0) return Outcome::Undecided;
  const Unknown unknown = fractional->basic;
  const Integer below = floor_div(numerator(*fractional), fractional->denominator);
  const Interval whole = bounds_[unknown];
  Outcome outcome = Outcome::Empty;
  for (const Interval& half : {Interval{whole.lower, below}, Interval{below + 1, whole.upper}}) {
    restrict(unknown, half);
    outcome = branch(allowance, culprits);
    restrict(unknown, whole);
    if (outcome != Outcome::Empty) break;
  }
  return outcome;
}

Simplex::Outcome Simplex::solve(std::vector<Side>* culprits) {
  int allowance = branches_to_solve;
  return branch(allowance, culprits);
}

bool Simplex::excludes(Unknown unknown, Interval values) {
  Interval before = bounds_[unknown];
  restrict(unknown, std::move(values));
  int allowance = branches_to_exclude;
  const Outcome outcome = branch(allowance, nullptr);
  restrict(unknown, std::move(before));
  return outcome == Outcome::Empty;
}

void Simplex::read(Point& point) const {
  std::vector<Integer> values(bounds_.size());
  for (const Column& column : columns_) values[column.unknown] = column.value;
  for (const Row& row : rows_) values[row.basic] = floor_div(numerator(row), row.denominator);
  for (const auto& [x, unknown] : variables_) point[x] = values[unknown];
}

}  // namespace flatacc::inline logic
