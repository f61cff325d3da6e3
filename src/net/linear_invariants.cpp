#include "net/linear_invariants.hpp"

#include <algorithm>

#include "net/place_flows.hpp"
#include "net/state_equation.hpp"

namespace flatacc::inline net {
namespace {

constexpr std::size_t most_cuts = 200;
/// A set that needs more mostly needs some for each of many processes, which all conserved sums give at once.
constexpr std::size_t cuts_before_all_sums = 24;
constexpr std::size_t most_clauses_at_once = 512;

std::optional<Arcs> as_arcs(const Point& marking) {
  Arcs arcs;
  for (Place place = 0; place < marking.size(); ++place) {
    if (abs(marking[place]) > largest_weight) return std::nullopt;
    if (marking[place] != 0) arcs.push_back({place, *marking[place].to_int64()});
  }
  return arcs;
}

std::vector<Formula> broken_by(const Point& marking, const std::vector<Formula>& clauses, const Budget& budget) {
  budget.spend(clauses.size() / 4);
  std::vector<Formula> broken;
  for (const Formula& clause : clauses) {
    if (broken.size() == most_clauses_at_once) break;
    if (!clause.evaluate(marking)) broken.push_back(clause);
  }
  return broken;
}

Formula conserved_sums(const Net& net, const Flow& flow, const Budget& budget) {
  std::vector<Arcs> directions = all_effects(net, flow.possible);
  Point start;
  for (Place place = 0; place < net.places(); ++place) {
    const auto [least, most] = net.initial[place];
    start.emplace_back(least == most ? least : 0);
    if (least != most) directions.push_back({{place, 1}});
  }
  std::vector<Formula> parts;
  for (const Term& sum : place_flows(net.places(), std::move(directions), budget)) {
    parts.push_back(equal(sum, sum.evaluate(start)));
  }
  return all_of(std::move(parts));
}

}  // namespace

LinearInvariants::LinearInvariants(const Net& net, const Flow& flow)
    : net_(net),
      flow_(flow),
      base_(flow_invariant(net, flow)),
      domain_(net_domain(net)),
      separator_(net, flow.possible, Separator::Excludes::Marking) {}

bool LinearInvariants::exclude(const Formula& set, std::vector<Formula>& cuts, Prover& prover, const Budget& budget) {
  // Few of the clauses that make a deadlock of a large net matter, so they are taken in as markings break them.
  const std::vector<Formula> clauses = conjuncts(set);
  const bool is_lazy = clauses.size() > most_clauses_at_once * 8;
  Formula taken = is_lazy ? all_of({}) : set;
  while (cuts.size() < most_cuts) {
    if (cuts.size() >= cuts_before_all_sums) add_conserved_sums(cuts, budget);
    const std::optional<Point> marking =
        prover.find_point(all_of({domain_, base_, all_of(cuts), taken}), net_.places(), budget);
    if (!marking) return true;
    if (const std::vector<Formula> broken = is_lazy ? broken_by(*marking, clauses, budget) : std::vector<Formula>();
        !broken.empty()) {
      taken = taken && all_of(broken);
      continue;
    }
    std::optional<Formula> cut = cut_off(*marking, budget);
    if (!cut) break;
    cuts.push_back(std::move(*cut));
  }
  return false;
}

void LinearInvariants::add_conserved_sums(std::vector<Formula>& cuts, const Budget& budget) {
  if (!all_sums_) all_sums_ = conserved_sums(net_, flow_, budget);
  const auto is_them = [&](const Formula& cut) { return cut.identity() == all_sums_->identity(); };
  if (std::ranges::none_of(cuts, is_them)) cuts.push_back(*all_sums_);
}

std::optional<Formula> LinearInvariants::cut_off(const Point& marking, const Budget& budget) {
  for (const std::vector<Formula>* known : {&half_spaces_, &traps_}) {
    for (const Formula& invariant : *known) {
      if (!invariant.evaluate(marking)) return invariant;
    }
  }
  const std::optional<Arcs> arcs = as_arcs(marking);
  if (const auto half_space = arcs ? separator_.separate(*arcs, budget) : std::nullopt) {
    return half_spaces_.emplace_back(half_space->formula());
  }
  return find_trap(marking, budget);
}

std::optional<Formula> LinearInvariants::find_trap(const Point& marking, const Budget& budget) {
  const std::optional<Arcs> trap = find_empty_trap(net_, flow_.possible, marking, budget);
  if (!trap) return std::nullopt;
  return traps_.emplace_back(greater(weighted_sum(*trap), 0));
}

StateSet structural_invariant(const Model& model, const Budget& budget) {
  const Net net = net_of(model);
  const Flow flow = flow_of(net);
  return over_locations(net, flow_invariant(net, flow) && conserved_sums(net, flow, budget));
}

}  // namespace flatacc::inline net
