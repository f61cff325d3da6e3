// The kinds of cut are tried in the order of how likely they are to be true:
// 1. A half-space that no step between samples leads towards (Farkas' lemma).
// 2. A cube of tests against small constants and those of the model. There are finitely many of these.
// 3. Such a cube, with an equality, a congruence or a half-space that holds only there.
// 4. A cube with the point's own values as constants.
#include "descent/cutter.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "descent/separators.hpp"

namespace flatacc::descent {
namespace {

constexpr int largest_small_constant = 3;
constexpr std::size_t word_bits = 64;
constexpr std::size_t most_directions = 2000;
/// A half-space that touches fewer samples probably marks only where the sampling stopped.
constexpr std::ptrdiff_t least_support = 3;

std::vector<StateId> members(const std::vector<std::uint64_t>& bits) {
  std::vector<StateId> ids;
  for (std::size_t word = 0; word < bits.size(); ++word) {
    for (std::uint64_t rest = bits[word]; rest != 0; rest &= rest - 1) {
      ids.push_back(word * word_bits + std::countr_zero(rest));
    }
  }
  return ids;
}

bool is_empty(const std::vector<std::uint64_t>& bits) {
  return std::ranges::all_of(bits, [](std::uint64_t word) { return word == 0; });
}

void intersect(std::vector<std::uint64_t>& bits, const std::vector<std::uint64_t>& other) {
  for (std::size_t word = 0; word < bits.size(); ++word) bits[word] &= other[word];
}

/// For each term that the model tests, the constants c for which `term <= c` may matter.
std::map<Term, std::set<Integer>> thresholds_of(const Model& model) {
  std::map<Term, std::set<Integer>> thresholds;
  for (Var x = 0; x < model.dimension(); ++x) {
    const int least = model.variables[x].is_natural() ? 0 : -largest_small_constant;
    for (int c = least; c <= largest_small_constant; ++c) thresholds[Term::variable(x)].insert(c);
  }
  const auto note = [&](const Formula& atom) {
    if (!atom.is_atom() || atom.variables().back() >= model.dimension()) return;
    const Term& term = atom.term();
    const bool is_flipped = !term.monomials().empty() && term.monomials().front().coefficient.sign() < 0;
    const Integer edge = is_flipped ? term.constant() : -term.constant();
    std::set<Integer>& known = thresholds[is_flipped ? term.constant() - term : term - term.constant()];
    if (is_flipped || atom.kind() == Formula::Kind::Zero) known.insert(edge);
    if (!is_flipped || atom.kind() == Formula::Kind::Zero) known.insert(edge - 1);
  };
  for (const Transition& transition : model.transitions) transition.guard.for_each_node(note);
  for (const Formula& initial : model.initial) initial.for_each_node(note);
  for (Var x = 0; x < model.dimension(); ++x) {
    if (model.variables[x].is_natural()) std::erase_if(thresholds[Term::variable(x)], [](auto& c) { return c < 0; });
  }
  return thresholds;
}

}  // namespace

Cutter::Cutter(const Model& model, const Samples& samples) : model_(model), samples_(samples) {
  for (const auto& [term, thresholds] : thresholds_of(model)) {
    Scale& scale = scales_.emplace_back(term, std::vector(thresholds.begin(), thresholds.end()));
    for (const Integer& threshold : thresholds) {
      scale.at_most.push_back(at_most(term, threshold));
      scale.above.push_back(greater(term, threshold));
    }
  }
}

Formula Cutter::clause_against(StateView point, const Budget& budget) {
  const Point values = to_configuration(point).values;
  here_ = equal(Term::variable(values.size()), Integer(location_of(point)));
  if (auto clause = monotone_cut(point, budget)) return *clause;
  const Cell cell = cell_around(values);
  if (auto clause = cube_cut(cell, budget)) return *clause;

  const Separator lattice = [&](const std::vector<StateId>& ids) {
    return separate_by_lattice(samples_, ids, point, budget);
  };
  const Separator half_space = [&](const std::vector<StateId>& ids) -> std::optional<Formula> {
    std::optional<Formula> atom = separate_by_half_space(samples_, ids, point, {}, budget);
    if (!atom) return std::nullopt;
    const CompiledFormula touches(equal(atom->term(), 0));
    const auto support = std::ranges::count_if(ids, [&](StateId id) { return touches.evaluate(samples_[id]); });
    return support >= least_support ? atom : std::nullopt;
  };
  std::optional<Formula> best = conditional_cut(cell, half_space);
  if (auto other = conditional_cut(cell, lattice); other && (!best || other->size() < best->size())) best = other;
  if (best) return *best;

  Cell exact;
  for (Var x = 0; x < values.size(); ++x) {
    exact.push_back({at_most(Term::variable(x), values[x])});
    exact.push_back({at_least(Term::variable(x), values[x])});
  }
  return cube_cut(std::move(exact), budget).value();
}

const Cutter::Bits& Cutter::samples_where(const Formula& literal) {
  auto found = columns_.find(literal);
  if (found == columns_.end()) found = columns_.emplace(literal, Column{CompiledFormula(literal)}).first;
  auto& [test, bits, known] = found->second;
  bits.resize((samples_.size() + word_bits - 1) / word_bits);
  for (; known < samples_.size(); ++known) {
    bits[known / word_bits] |= std::uint64_t{test.evaluate(samples_[known])} << (known % word_bits);
  }
  return bits;
}

Cutter::Bits Cutter::samples_in(const Cell& cell, std::size_t skipped) {
  Bits bits = samples_where(here_);
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (i != skipped) intersect(bits, samples_where(cell[i].front()));
  }
  return bits;
}

Cutter::Cell Cutter::cell_around(const Point& point) const {
  Cell cell;
  for (const Scale& scale : scales_) {
    const auto below =
        std::ranges::lower_bound(scale.thresholds, scale.term.evaluate(point)) - scale.thresholds.begin();
    cell.emplace_back(scale.above.rend() - below, scale.above.rend());
    cell.emplace_back(scale.at_most.begin() + below, scale.at_most.end());
  }
  std::erase_if(cell, [](const Ladder& ladder) { return ladder.empty(); });
  return cell;
}

void Cutter::note_directions() {
  for (; noted_ < samples_.size(); ++noted_) {
    const State& sample = samples_[noted_];
    const std::optional<Samples::Edge>& edge = samples_.edge(noted_);
    // Initial samples count as steps from the first, as the initial set may go on in their direction.
    const State& parent = samples_[edge ? edge->parent : 0];
    const bool stays = location_of(parent) == location_of(sample);
    if (!edge || !stays) entries_.push_back(noted_);
    if (directions_.size() == most_directions) continue;
    SmallTerm change = difference(parent, sample);
    std::vector<std::int64_t> key;
    for (const auto& [variable, amount] : change.summands) key.insert(key.end(), {variable, amount});
    if (known_directions_.insert(std::move(key)).second) directions_.push_back(std::move(change));
  }
}

std::optional<Formula> Cutter::monotone_cut(StateView point, const Budget& budget) {
  note_directions();
  std::vector<StateId> entries = entries_;
  std::erase_if(entries, [&](StateId id) { return location_of(samples_[id]) != location_of(point); });
  std::vector<SmallTerm> directions = directions_;
  for (TransitionId id = 0; id < model_.transitions.size(); ++id) {
    const auto changes = samples_.has_fired(id) ? displacement(model_.transitions[id]) : std::nullopt;
    if (auto change = changes ? SmallTerm::from(Term(*changes, 0)) : std::nullopt) directions.push_back(*change);
  }
  std::optional<Formula> atom = separate_by_half_space(samples_, entries, point, std::move(directions), budget);
  return atom && is_empty(samples_in({{!*atom}})) ? atom : std::nullopt;
}

std::optional<Formula> Cutter::cube_cut(Cell cell, const Budget& budget) {
  Cell chosen;
  for (Bits left = samples_where(here_); !is_empty(left);) {
    budget.spend(1 + cell.size() * (8 + left.size()) / 256);
    const auto survivors = [&](const Bits& bits) {
      std::size_t count = 0;
      for (std::size_t word = 0; word < left.size(); ++word) count += std::popcount(left[word] & bits[word]);
      return count;
    };
    std::size_t fewest = survivors(left);
    const Ladder* best = nullptr;
    for (const Ladder& ladder : cell) {
      const std::size_t count = survivors(samples_where(ladder.front()));
      if (count < fewest) fewest = count, best = &ladder;
    }
    if (best == nullptr) return std::nullopt;
    intersect(left, samples_where(best->front()));
    chosen.push_back(*best);
  }
  return widen(std::move(chosen));
}

std::optional<Formula> Cutter::conditional_cut(Cell cell, const Separator& separate) {
  if (auto atom = separate(members(samples_where(here_)))) return atom;
  Bits inside = samples_in(cell);
  std::optional<Formula> atom = separate(members(inside));
  // Tests for 0 are the likeliest conditions, so the others are given up first.
  std::ranges::stable_partition(cell, [](const Ladder& ladder) { return ladder.front().term().constant() == 0; });
  for (std::size_t i = cell.size(); i-- > 0;) {
    Bits wider = samples_in(cell, i);
    if (wider != inside) {
      std::optional<Formula> other = separate(members(wider));
      if (!other && atom) continue;
      atom = std::move(other);
      inside = std::move(wider);
    }
    cell.erase(cell.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (!atom) return std::nullopt;
  cell.push_back({!*atom});
  return widen(std::move(cell));
}

Formula Cutter::widen(Cell cell) {
  for (std::size_t i = cell.size(); i-- > 0;) {
    if (is_empty(samples_in(cell, i))) cell.erase(cell.begin() + static_cast<std::ptrdiff_t>(i));
  }
  std::vector<Formula> clause;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    Bits others = samples_in(cell, i);
    for (Ladder& ladder = cell[i]; ladder.size() > 1; ladder.erase(ladder.begin())) {
      Bits admitted = others;
      intersect(admitted, samples_where(ladder[1]));
      if (!is_empty(admitted)) break;
    }
    clause.push_back(!cell[i].front());
  }
  return any_of(std::move(clause));
}

}  // namespace flatacc::descent
