#include "accelerate/geometry.hpp"

#include <algorithm>
#include <utility>

namespace flatacc::acceleration {
namespace {

// With fewer constraints, the plain tests find nearly all that isl would.
constexpr std::size_t constraints_worth_isl = 3;

/// The variables that occur in constraints, renumbered from 0.
class Entangled {
 public:
  explicit Entangled(const Polyhedron& polyhedron) : variables_(all_of(polyhedron.constraints()).variables()) {
    Cube atoms = polyhedron.constraints();
    Substitution pack;
    for (Var packed = 0; packed < variables_.size(); ++packed) {
      polyhedron.describe_bounds(variables_[packed], atoms);
      pack.emplace(variables_[packed], Term::variable(packed));
    }
    for (Formula& atom : atoms) atom = atom.substitute(pack);
    packed_ = all_of(std::move(atoms));
  }

  isl::Set to_set(isl::Context& context) const { return {context, variables_.size(), packed_}; }

  Formula unpack(const Formula& formula) const {
    Substitution names;
    for (Var packed = 0; packed < variables_.size(); ++packed) {
      names.emplace(packed, Term::variable(variables_[packed]));
    }
    return formula.substitute(names);
  }

  void unpack(const Point& packed, Point& point) const {
    for (std::size_t i = 0; i < variables_.size(); ++i) point[variables_[i]] = packed[i];
  }

 private:
  std::vector<Var> variables_;
  Formula packed_;
};

Integer clamp(Integer value, const Interval& values) {
  if (values.lower && value < *values.lower) return *values.lower;
  if (values.upper && value > *values.upper) return *values.upper;
  return value;
}

Integer total_violation(const Cube& atoms, const Point& point) {
  Integer total;
  for (const Formula& atom : atoms) {
    const Integer value = atom.term().evaluate(point);
    if (value.sign() < 0 || atom.kind() == Formula::Kind::Zero) total += abs(value);
  }
  return total;
}

/// Moves one variable at a time, to mend the first broken constraint at the least cost to the others.
bool repair(const Polyhedron& polyhedron, Point& point, const Budget& budget) {
  const Cube& atoms = polyhedron.constraints();
  std::optional<Var> last_moved;
  for (std::size_t moves = 0; moves <= 2 * atoms.size() + 2; ++moves) {
    const auto broken = std::ranges::find_if(atoms, [&](const Formula& atom) { return !atom.evaluate(point); });
    if (broken == atoms.end()) return true;
    budget.spend(1 + atoms.size() * broken->term().monomials().size() / 16);
    const Integer value = broken->term().evaluate(point);
    std::optional<Monomial> best;
    Integer least_violation;
    for (const auto& [x, coefficient] : broken->term().monomials()) {
      const Integer change = coefficient.sign() * ceil_div(-value, abs(coefficient));
      Integer moved = clamp(point[x] + change, polyhedron.bounds()[x]);
      if (moved == point[x] || x == last_moved) continue;
      std::swap(point[x], moved);
      const Integer violation = total_violation(atoms, point);
      std::swap(point[x], moved);
      if (best && violation >= least_violation) continue;
      best = {x, std::move(moved)};
      least_violation = violation;
    }
    if (!best) break;
    point[best->variable] = best->coefficient;
    last_moved = best->variable;
  }
  return false;
}

/// Atoms whose union is the complement of the atom.
Cube opposites(const Formula& atom) {
  if (atom.kind() == Formula::Kind::NonNegative) return {!atom};
  return {less(atom.term(), 0), greater(atom.term(), 0)};
}

/// Of the polyhedra that hold the point, the one that leaves the fewest parts of `polyhedron` over.
const Polyhedron* best_cover(const Polyhedron& polyhedron, const Point& point,
                             std::span<const Polyhedron* const> others) {
  const Polyhedron* best = nullptr;
  std::size_t fewest = 0;
  for (const Polyhedron* other : others) {
    if (!other->contains(point)) continue;
    const std::size_t cuts = other->count_cuts_through(polyhedron);
    if (best != nullptr && cuts >= fewest) continue;
    best = other;
    fewest = cuts;
    if (fewest == 0) break;
  }
  return best;
}

}  // namespace

Work weight(const Polyhedron& polyhedron) {
  return 1 + polyhedron.dimension() / 32 + polyhedron.constraints().size();
}

std::optional<Point> sample(const Polyhedron& polyhedron, isl::Context& context) {
  Point point;
  point.reserve(polyhedron.dimension());
  for (const Interval& values : polyhedron.bounds()) point.push_back(clamp(0, values));
  if (repair(polyhedron, point, context.budget())) return point;
  const Entangled entangled(polyhedron);
  const std::optional<Point> packed = entangled.to_set(context).sample();
  if (!packed) return std::nullopt;
  entangled.unpack(*packed, point);
  return point;
}

Polyhedron simplified(Polyhedron polyhedron, isl::Context& context) {
  context.budget().spend(weight(polyhedron));
  polyhedron.drop_plain_redundancy();
  const Cube& constraints = polyhedron.constraints();
  const bool linear = std::ranges::all_of(constraints, [](const Formula& atom) { return atom.term().is_linear(); });
  if (linear && constraints.size() < constraints_worth_isl) return polyhedron;
  const Entangled entangled(polyhedron);
  const Cube atoms = conjuncts(entangled.unpack(entangled.to_set(context).without_redundancy().to_formula()));
  Polyhedron simple = polyhedron;
  simple.drop_constraints();
  if (!std::ranges::all_of(atoms, &Formula::is_atom) || !simple.constrain(atoms)) return polyhedron;
  simple.drop_plain_redundancy();
  return simple;
}

std::optional<Point> point_outside(const Polyhedron& polyhedron, std::span<const Polyhedron* const> others,
                                   isl::Context& context) {
  context.budget().spend(weight(polyhedron) * (1 + others.size() / 16));
  std::vector<const Polyhedron*> near;
  for (const Polyhedron* other : others) {
    if (!other->boxes_meet(polyhedron)) continue;
    if (other->plainly_includes(polyhedron)) return std::nullopt;
    near.push_back(other);
  }
  std::optional<Point> point = sample(polyhedron, context);
  if (!point) return std::nullopt;
  const Polyhedron* cover = best_cover(polyhedron, *point, near);
  if (cover == nullptr) return point;
  std::erase(near, cover);
  Polyhedron rest = polyhedron;
  for (const Formula& cut : cover->cuts_through(polyhedron)) {
    for (const Formula& opposite : opposites(cut)) {
      if (rest.plainly_implies(!opposite)) continue;
      const std::optional<Polyhedron> part = rest.where(std::span(&opposite, 1));
      if (point = part ? point_outside(*part, near, context) : std::nullopt; point) return point;
    }
    if (!rest.constrain(cut)) break;
  }
  return std::nullopt;
}

bool any_cell(const Polyhedron& within, const Formula& formula, const Budget& budget,
              const std::function<bool(Polyhedron)>& visit) {
  Work work = weight(within);
  const Formula open = formula.map_atoms([&](const Formula& atom) {
    ++work;
    const std::optional<bool> truth = within.decide(atom);
    return truth ? Formula::constant(*truth) : atom;
  });
  budget.spend(1 + work / 4);
  if (open.is_false()) return false;
  Cube atoms;
  std::vector<Formula> compound;
  for (const Formula& part : conjuncts(open)) (part.is_atom() ? atoms : compound).push_back(part);
  std::optional<Polyhedron> cell = within.where(atoms);
  if (!cell) return false;
  if (compound.empty()) return visit(std::move(*cell));
  const Formula choice = compound.back();
  compound.pop_back();
  const Formula rest = all_of(std::move(compound));
  std::vector<Formula> cases = disjuncts(choice);
  if (cases.size() == 1) cases = opposites(!choice);
  return std::ranges::any_of(cases, [&](const Formula& one) { return any_cell(*cell, rest && one, budget, visit); });
}

std::optional<Point> sample_where(const Polyhedron& within, const Formula& formula, isl::Context& context) {
  std::optional<Point> point;
  any_cell(within, formula, context.budget(), [&](const Polyhedron& cell) {
    point = sample(cell, context);
    return point.has_value();
  });
  return point;
}

}  // namespace flatacc::acceleration
