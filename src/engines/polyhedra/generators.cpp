#include "engines/polyhedra/generators.hpp"

#include <algorithm>

namespace flatacc::polyhedra {
namespace {

using Vector = std::vector<Integer>;

Integer value_at(const Term& term, const Vector& vector) {
  Integer sum = term.constant() * vector.back();
  for (const auto& [x, coefficient] : term.monomials()) sum.add_product(coefficient, vector[x]);
  return sum;
}

/// a * u - b * v, in lowest terms.
Vector combination(const Integer& a, const Vector& u, const Integer& b, const Vector& v) {
  Vector sum(u.size());
  Integer content;
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i] = a * u[i] - b * v[i];
    if (content != 1) content = gcd(content, sum[i]);
  }
  if (content > 1) {
    for (Integer& entry : sum) entry = floor_div(entry, content);
  }
  return sum;
}

}  // namespace

Generators::Generators(std::size_t dimension) : lines_(dimension + 1, Vector(dimension + 1)), constraints_{1} {
  for (std::size_t i = 0; i <= dimension; ++i) lines_[i][i] = 1;
  // The first constraint says that the denominator is not negative.
  rays_.push_back({std::move(lines_.back()), {}});
  lines_.pop_back();
}

void Generators::constrain(const Term& term, const Budget& budget) {
  if (constraints_.size() == most_constraints || rays_.size() > most_rays) return;
  if (cut_a_line(term) || cut_rays(term, budget)) constraints_.push_back(term);
}

/// If the term varies along a line, half of that becomes a ray, and all else slides along it onto the hyperplane.
bool Generators::cut_a_line(const Term& term) {
  const auto found = std::ranges::find_if(lines_, [&](const Vector& line) { return value_at(term, line) != 0; });
  if (found == lines_.end()) return false;
  Vector pivot = std::move(*found);
  lines_.erase(found);
  if (value_at(term, pivot).sign() < 0) {
    for (Integer& entry : pivot) entry = -entry;
  }
  const Integer slope = value_at(term, pivot);
  const auto slide = [&](Vector& vector) {
    if (const Integer value = value_at(term, vector); value != 0) vector = combination(slope, vector, value, pivot);
  };
  std::ranges::for_each(lines_, slide);
  for (Ray& ray : rays_) {
    slide(ray.vector);
    ray.tight.set(constraints_.size());
  }
  rays_.push_back({std::move(pivot), ~Incidence() >> (most_constraints - constraints_.size())});
  return true;
}

/// Each edge that crosses the hyperplane gives a new ray where it does.
bool Generators::cut_rays(const Term& term, const Budget& budget) {
  if (std::ranges::all_of(rays_, [&](const Ray& ray) { return value_at(term, ray.vector).sign() >= 0; })) return false;
  budget.spend(1 + rays_.size() * rays_.size() / 64);
  std::vector<Integer> values;
  for (const Ray& ray : rays_) values.push_back(value_at(term, ray.vector));
  std::vector<Ray> kept;
  for (std::size_t in = 0; in < rays_.size(); ++in) {
    for (std::size_t out = 0; out < rays_.size() && values[in].sign() > 0; ++out) {
      if (values[out].sign() >= 0 || !are_adjacent(rays_[in], rays_[out])) continue;
      kept.push_back({combination(values[in], rays_[out].vector, values[out], rays_[in].vector),
                      (rays_[in].tight & rays_[out].tight).set(constraints_.size())});
    }
  }
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    rays_[i].tight[constraints_.size()] = values[i] == 0;
    if (values[i].sign() >= 0) kept.push_back(std::move(rays_[i]));
  }
  rays_ = std::move(kept);
  return true;
}

bool Generators::are_adjacent(const Ray& a, const Ray& b) const {
  const Incidence common = a.tight & b.tight;
  return std::ranges::none_of(
      rays_, [&](const Ray& other) { return (other.tight & common) == common && &other != &a && &other != &b; });
}

bool Generators::is_empty() const {
  return std::ranges::all_of(rays_, [](const Ray& ray) { return ray.vector.back() == 0; });
}

std::optional<Integer> Generators::maximum(const Term& term) const {
  if (std::ranges::any_of(lines_, [&](const Vector& line) { return value_at(term, line) != 0; })) return std::nullopt;
  std::optional<Integer> largest;
  for (const Ray& ray : rays_) {
    Integer value = value_at(term, ray.vector);
    const Integer& denominator = ray.vector.back();
    if (denominator == 0) {
      if (value.sign() > 0) return std::nullopt;
      continue;
    }
    if (denominator != 1) value = floor_div(value, denominator);
    if (!largest || value > *largest) largest = std::move(value);
  }
  return largest;
}

Formula Generators::to_formula() const {
  if (is_empty()) return Formula::constant(false);
  const auto touches_no_more = [&](std::size_t one, std::size_t other) {
    return std::ranges::all_of(rays_, [&](const Ray& ray) { return !ray.tight[one] || ray.tight[other]; });
  };
  Incidence equalities = ~Incidence();
  for (const Ray& ray : rays_) equalities &= ray.tight;
  std::vector<Formula> kept;
  for (std::size_t i = 0; i < constraints_.size(); ++i) {
    bool is_redundant = false;
    for (std::size_t j = 0; j < constraints_.size() && !equalities[i] && !is_redundant; ++j) {
      is_redundant = !equalities[j] && touches_no_more(i, j) && (j < i || !touches_no_more(j, i));
    }
    if (!is_redundant) kept.push_back(at_least(constraints_[i], 0));
  }
  return all_of(std::move(kept));
}

}  // namespace flatacc::polyhedra
