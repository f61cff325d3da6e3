// The markings from which an upward-closed target can be reached are upward-closed too, and have finitely many least
// ones. The search adds least predecessors until it meets an initial marking or finds no more. It drops those that an
// invariant excludes, as in Blondin, Finkel, Haase and Haddad's QCover, and keeps each invariant for later markings.
// What lies within the invariants and above no marking found is an inductive set that avoids the target.
#include "safety/backward.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <queue>
#include <set>

#include "certify/replay.hpp"
#include "explore/search_tree.hpp"
#include "safety/conclusion.hpp"
#include "safety/upward_set.hpp"
#include "structure/flow.hpp"
#include "structure/separator.hpp"

namespace flatacc {
namespace {

constexpr const char* engine = "backward";
constexpr Work work_per_turn = 10'000;
constexpr Work free_work_for_programs = 3'000;
constexpr std::size_t most_cubes = 1024;
constexpr std::size_t most_ways_to_fill = 20'000;
constexpr std::size_t most_false_runs = 16;

Arcs at_least_both(Arcs a, const Arcs& b) {
  const Arcs first = a;
  for (const auto& [place, weight] : b) a.push_back({place, std::max<Tokens>(0, weight - weight_at(first, place))});
  return normalised(std::move(a));
}

/// Adds each way of raising the marking by `lack` in the weighted sum, with tokens on the places from `first` on.
void fill(const Arcs& marking, const Arcs& weights, std::size_t first, Tokens lack, std::vector<Arcs>& ways) {
  if (lack <= 0) return ways.push_back(marking);
  if (first == weights.size()) return;
  const auto [place, weight] = weights[first];
  const Tokens enough = (lack + weight - 1) / weight;
  for (Tokens added = first + 1 == weights.size() ? enough : 0; added <= enough; ++added) {
    if (ways.size() > most_ways_to_fill || added > largest_weight) throw Stopped(StopReason::SolverGaveUp);
    Arcs raised = marking;
    raised.push_back({place, added});
    fill(normalised(std::move(raised)), weights, first + 1, lack - added * weight, ways);
  }
}

/// Among them are the least markings above `floor` at which each sum is at least 0, within the limits.
std::vector<Arcs> least_solutions(Arcs floor, const std::vector<PlaceSum>& sums, const Arcs& limits) {
  std::vector<Arcs> solutions = {std::move(floor)};
  for (const PlaceSum& sum : sums) {
    std::vector<Arcs> ways;
    for (const Arcs& marking : solutions) {
      Tokens value = sum.constant;
      for (const auto& [place, weight] : sum.weights) value += weight * weight_at(marking, place);
      fill(marking, sum.weights, 0, -value, ways);
    }
    solutions = std::move(ways);
  }
  std::erase_if(solutions, [&](const Arcs& marking) {
    return std::ranges::any_of(limits,
                               [&](const Arc& limit) { return weight_at(marking, limit.place) > limit.weight; });
  });
  return solutions;
}

std::vector<Arcs> least_predecessors(const NetTransition& transition, const Arcs& after) {
  Arcs before;
  std::vector<PlaceSum> sums = transition.guard.sums;
  for (const auto& [place, tokens] : after) {
    const auto transfer = std::ranges::find(transition.transfers, place, &Transfer::place);
    if (transfer != transition.transfers.end()) {
      sums.push_back({transfer->value.weights, transfer->value.constant - tokens});
    } else if (std::ranges::find(transition.scrambled, place) == transition.scrambled.end()) {
      const Tokens needed = tokens - weight_at(transition.shift, place);
      if (needed > 0) before.push_back({place, needed});
    }
  }
  return least_solutions(at_least_both(std::move(before), transition.guard.needs), sums, transition.guard.limits);
}

/// The invariants that prune the searches for all targets.
class Pruner {
 public:
  Pruner(const Net& net, const Flow& flow)
      : net_(net), flow_(flow), separator_(net, flow.possible, Separator::Excludes::AllAbove), weights_(net.places()) {}

  /// Whether what is known excludes everything above the marking. Notes the invariant that does.
  bool excludes(const Arcs& marking, std::set<std::size_t>& used) {
    std::ranges::fill(sums_, 0);
    for (const auto& [place, tokens] : marking) {
      if (flow_.cost[place] == Flow::never && tokens > net_.initial[place].most) return true;
    }
    for (const auto& [place, tokens] : marking) {
      for (const auto& [index, weight] : weights_[place]) {
        sums_[index] += weight * tokens;
        if (sums_[index] <= invariants_[index].bound) continue;
        used.insert(index);
        return true;
      }
    }
    return false;
  }

  /// Looks for a new invariant, unless vain attempts have taken more than half of the work.
  bool learns_to_exclude(const Arcs& marking, const Budget& budget) {
    if (2 * wasted_ > budget.spent() + free_work_for_programs) return false;
    const Work before = budget.spent();
    std::optional<HalfSpace> invariant = separator_.separate(marking, budget);
    const bool is_usable = invariant && std::ranges::all_of(invariant->weights,
                                                            [&](const Arc& arc) { return net_.is_natural[arc.place]; });
    if (!is_usable) {
      wasted_ += budget.spent() - before;
      return false;
    }
    for (const auto& [place, weight] : invariant->weights) weights_[place].emplace_back(invariants_.size(), weight);
    invariants_.push_back(std::move(*invariant));
    sums_.push_back(0);
    return true;
  }

  Formula invariant(const std::set<std::size_t>& used) const {
    std::vector<Formula> parts = {flow_invariant(net_, flow_)};
    for (const std::size_t index : used) parts.push_back(invariants_[index].formula());
    return all_of(std::move(parts));
  }

 private:
  const Net& net_;
  const Flow& flow_;
  Separator separator_;
  std::vector<HalfSpace> invariants_;
  std::vector<std::vector<std::pair<std::size_t, Tokens>>> weights_;  ///< by place, in each invariant
  std::vector<Tokens> sums_;
  Work wasted_ = 0;
};

/// What the searches for all targets share.
struct Workshop {
  Workshop(Findings& reported, const Budget& whole)
      : findings(reported),
        budget(whole),
        net(net_of(reported.model())),
        flow(flow_of(net)),
        pruner(net, flow),
        raisers(net.places()) {
    for (const TransitionId id : flow.possible) {
      for (const Place place : net.transitions[id].raised()) raisers[place].push_back(id);
    }
  }

  Findings& findings;
  const Budget& budget;
  Net net;
  Flow flow;
  Pruner pruner;
  std::vector<std::vector<TransitionId>> raisers;
  Prover prover;
};

class BackwardSearch {
 public:
  BackwardSearch(Workshop& shop, std::size_t target) : shop_(shop), net_(shop.net), target_(target) {}

  /// Takes a turn, and returns whether it wants another.
  bool advance() {
    if (!has_started_ && !add_target()) return false;
    for (const Work end = shop_.budget.spent() + work_per_turn; shop_.budget.spent() < end;) {
      if (!shop_.findings.is_open(target_) || false_runs_ >= most_false_runs) return false;
      const std::optional<std::size_t> next = next_node();
      if (!next) {
        conclude();
        return false;
      }
      expand(*next);
      shop_.budget.spend(1 + found_.take_effort() / 32);
    }
    return true;
  }

  std::size_t bytes() const { return node_bytes_ + found_.bytes(); }

 private:
  static constexpr std::size_t no_node = ~std::size_t{0};
  struct Node {
    Arcs marking;
    std::size_t successor;
    TransitionId transition;
    enum class Status : std::uint8_t { Waiting, Dropped, Expanded } status = Status::Waiting;
  };
  using Entry = std::pair<Tokens, std::size_t>;

  bool add_target() {
    has_started_ = true;
    const auto cubes = to_cubes(over_places(net_, shop_.findings.question().targets[target_]), most_cubes);
    if (!cubes) return false;
    for (const Cube& cube : *cubes) {
      const NetGuard guard = net_guard(net_, cube);
      for (Arcs& least : least_solutions(guard.needs, guard.sums, guard.limits)) add({std::move(least), no_node, 0});
    }
    return true;
  }

  void add(Node node) {
    if (shop_.pruner.excludes(node.marking, used_invariants_) || found_.contains(node.marking)) return;
    Tokens size = 0;
    Tokens distance = 0;
    for (const auto& [place, tokens] : node.marking) {
      if (tokens > largest_weight) throw Stopped(StopReason::SolverGaveUp);
      size += tokens;
      if (tokens > net_.initial[place].most) distance += (tokens - net_.initial[place].most) * shop_.flow.cost[place];
    }
    queues_[0].emplace(size, nodes_.size());
    queues_[1].emplace(distance, nodes_.size());
    found_.add(node.marking);
    node_bytes_ += sizeof(Node) + 2 * sizeof(Entry) + node.marking.capacity() * sizeof(Arc);
    nodes_.push_back(std::move(node));
    if (distance == 0) try_run_from(nodes_.size() - 1);
  }

  /// In turn the smallest marking, which suits a proof, and the nearest to the start, which suits a run.
  std::optional<std::size_t> next_node() {
    auto& queue = queues_[turns_++ % 2];
    for (; !queue.empty(); queue.pop()) {
      if (nodes_[queue.top().second].status == Node::Status::Waiting) return queue.top().second;
    }
    return std::nullopt;
  }

  void expand(std::size_t index) {
    Node& node = nodes_[index];
    node.status = Node::Status::Dropped;
    if (found_.contains_less_than(node.marking) || shop_.pruner.excludes(node.marking, used_invariants_)) return;
    if (shop_.pruner.learns_to_exclude(node.marking, shop_.budget) &&
        shop_.pruner.excludes(node.marking, used_invariants_)) {
      return;
    }
    node.status = Node::Status::Expanded;
    // Any other transition has only predecessors above the marking.
    Word helpful;
    for (const Arc& arc : node.marking) {
      helpful.insert(helpful.end(), shop_.raisers[arc.place].begin(), shop_.raisers[arc.place].end());
    }
    std::ranges::sort(helpful);
    helpful.erase(std::ranges::unique(helpful).begin(), helpful.end());
    for (const TransitionId id : helpful) {
      std::vector<Arcs> predecessors = least_predecessors(net_.transitions[id], node.marking);
      shop_.budget.spend(predecessors.size());
      for (Arcs& before : predecessors) add({std::move(before), index, id});
    }
  }

  void try_run_from(std::size_t index) {
    if (!shop_.findings.is_open(target_)) return;
    const Model& model = shop_.findings.model();
    const std::optional<Configuration> start = initial_above(nodes_[index].marking);
    if (!start) return;
    Word word;
    for (; nodes_[index].successor != no_node; index = nodes_[index].successor)
      word.push_back(nodes_[index].transition);
    const std::vector<Step> steps = fold_loops({{std::move(word), 1, {}}});
    const std::optional<Configuration> end = replay(model, *start, steps, shop_.budget);
    if (end && contains(shop_.findings.question().targets[target_], *end)) {
      shop_.findings.report_run(target_, {*start, steps, *end}, {engine, "found by backward coverability"},
                                shop_.budget);
    } else {
      ++false_runs_;
    }
  }

  std::optional<Configuration> initial_above(const Arcs& marking) {
    const Model& model = shop_.findings.model();
    return find_member(model, intersection(model.initial, over_locations(net_, covers(marking))), shop_.prover,
                       shop_.budget);
  }

  void conclude() {
    if (false_runs_ > 0) return;
    std::vector<Formula> parts = {shop_.pruner.invariant(used_invariants_)};
    for (const Node& node : nodes_) {
      if (node.status == Node::Status::Expanded && !found_.contains_less_than(node.marking)) {
        parts.push_back(!covers(node.marking));
      }
    }
    const Origin origin{engine, "backward coverability ends with " + counted(parts.size() - 1, "least marking") +
                                    " and " + counted(used_invariants_.size(), "linear invariant")};
    conclude_by_invariant(shop_.findings, target_, over_locations(net_, all_of(std::move(parts))), origin, shop_.prover,
                          shop_.budget);
  }

  Workshop& shop_;
  const Net& net_;
  std::size_t target_;
  bool has_started_ = false;
  std::deque<Node> nodes_;
  UpwardSet found_;
  std::array<std::priority_queue<Entry, std::vector<Entry>, std::greater<>>, 2> queues_;
  std::set<std::size_t> used_invariants_;
  std::size_t turns_ = 0;
  std::size_t false_runs_ = 0;
  std::size_t node_bytes_ = 0;
};

}  // namespace

void cover_backwards(Findings& findings, const Budget& budget) {
  Workshop shop(findings, budget);
  std::list<BackwardSearch> searches;
  for (const std::size_t target : findings.open_targets()) searches.emplace_back(shop, target);
  while (!searches.empty()) {
    const std::size_t bytes_for_each = memory_share(budget) / searches.size();
    searches.remove_if([&](BackwardSearch& search) {
      bool goes_on = false;
      completes_within(budget, budget, [&](const Budget&) { goes_on = search.advance(); });
      return !goes_on || search.bytes() > bytes_for_each;
    });
  }
}

}  // namespace flatacc
