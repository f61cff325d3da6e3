// The markings from which an upward-closed target can be reached are upward-closed too, and have finitely many least
// ones. The search adds least predecessors until it meets an initial marking or finds no more. It drops those that an
// invariant excludes, as in Blondin, Finkel, Haase and Haddad's QCover, and keeps each invariant for later markings.
// What lies within the invariants and above no marking found is an inductive set that avoids the target.
//
// A second search guesses, as Cubicle does: it replaces a marking by a smaller one that no sample covers. That only
// enlarges the target, and often ends far sooner. A guess that proves coverable adds samples, and the search restarts.
#include "engines/backward/backward.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <queue>
#include <set>

#include "base/memory.hpp"
#include "check/proof.hpp"
#include "check/replay.hpp"
#include "engines/backward/predecessors.hpp"
#include "engines/backward/shared_state.hpp"
#include "engines/backward/tuning.hpp"
#include "engines/backward/upward_set.hpp"
#include "portfolio/rounds.hpp"
#include "search/search_tree.hpp"

namespace flatacc::backward {
namespace {

constexpr const char* backward_engine = "backward";

class BackwardSearch {
 public:
  BackwardSearch(SharedState& shared, std::size_t target, Roots roots, bool guesses)
      : shared_(shared), net_(shared.net), target_(target), roots_(std::move(roots)), guesses_(guesses) {}

  /// Takes a turn, and returns whether it wants another.
  bool advance() {
    for (const Work end = shared_.budget.spent() + work_per_turn(shared_.budget); shared_.budget.spent() < end;) {
      if (!shared_.findings.is_open(target_) || false_runs_ >= most_false_runs(shared_.budget)) return false;
      if (needs_restart_) {
        restart();
      } else if (const std::optional<std::size_t> next = next_node()) {
        expand(*next);
      } else {
        conclude();
        return false;
      }
      shared_.budget.spend(1 + found_.take_effort() / 32);
    }
    return true;
  }

  std::size_t bytes() const { return node_bytes_ + found_.bytes(); }

 private:
  /// In place of a successor.
  static constexpr std::size_t in_target = ~std::size_t{0};
  static constexpr std::size_t guessed = in_target - 1;
  struct Node {
    Arcs marking;
    std::size_t successor;
    TransitionId transition;
    enum class Status : std::uint8_t { Waiting, Dropped, Expanded } status = Status::Waiting;
  };
  using Entry = std::pair<Tokens, std::size_t>;

  void restart() {
    if (guesses_) shared_.samples().explore(nodes_.size(), shared_.budget);
    needs_restart_ = false;
    nodes_.clear();
    found_ = {};
    queues_ = {};
    used_invariants_.clear();
    node_bytes_ = 0;
    for (const Arcs& marking : roots_.markings) add({marking, in_target, 0});
  }

  /// An estimate of the steps that it takes to cover a marking that the flow allows.
  Tokens distance_to(const Arcs& marking) const {
    Tokens distance = 0;
    for (const auto& [place, tokens] : marking) {
      if (tokens > net_.initial[place].most) distance += (tokens - net_.initial[place].most) * shared_.flow.cost[place];
    }
    return distance;
  }

  Arcs guess_below(Arcs marking) {
    const Coverage& samples = shared_.samples();
    if (samples.may_cover(marking)) return marking;
    for (std::size_t i = marking.size(); i-- > 0;) {
      for (bool has_shrunk = true; has_shrunk;) {
        shared_.budget.spend(samples.work_per_query());
        Arcs smaller = marking;
        smaller[i].weight /= 2;
        const bool vanishes = smaller[i].weight == 0;
        if (vanishes) smaller.erase(smaller.begin() + static_cast<std::ptrdiff_t>(i));
        if (distance_to(smaller) == 0 || samples.may_cover(smaller)) break;
        marking = std::move(smaller);
        has_shrunk = !vanishes;
      }
    }
    return marking;
  }

  void add(Node node) {
    if (shared_.pruner.excludes(node.marking, used_invariants_) || found_.contains(node.marking)) return;
    Tokens size = 0;
    for (const auto& [place, tokens] : node.marking) {
      if (tokens > largest_weight) throw Stopped(StopReason::SolverGaveUp);
      size += tokens;
    }
    const Tokens distance = distance_to(node.marking);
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
    if (found_.contains_less_than(node.marking) || shared_.pruner.excludes(node.marking, used_invariants_)) return;
    if (shared_.pruner.learns_to_exclude(node.marking, shared_.budget) &&
        shared_.pruner.excludes(node.marking, used_invariants_)) {
      return;
    }
    if (Arcs guess = guesses_ ? guess_below(node.marking) : node.marking; guess != node.marking) {
      return add({std::move(guess), guessed, 0});
    }
    node.status = Node::Status::Expanded;
    // Any other transition has only predecessors above the marking.
    Word helpful;
    for (const Arc& arc : node.marking) {
      helpful.insert(helpful.end(), shared_.raisers[arc.place].begin(), shared_.raisers[arc.place].end());
    }
    std::ranges::sort(helpful);
    helpful.erase(std::ranges::unique(helpful).begin(), helpful.end());
    for (const TransitionId id : helpful) {
      std::vector<Arcs> predecessors = least_predecessors(net_.transitions[id], node.marking);
      shared_.budget.spend(predecessors.size());
      for (Arcs& before : predecessors) add({std::move(before), index, id});
    }
  }

  void try_run_from(std::size_t index) {
    if (needs_restart_ || !shared_.findings.is_open(target_)) return;
    const Model& model = shared_.findings.model();
    const std::optional<Configuration> start = initial_above(nodes_[index].marking);
    if (!start) return;
    Word word;
    for (; nodes_[index].successor < guessed; index = nodes_[index].successor) {
      word.push_back(nodes_[index].transition);
    }
    if (nodes_[index].successor == guessed) {
      shared_.samples().follow(*start, word);
      shared_.samples().add(nodes_[index].marking);  // even if the run was false, so that the guess is not made again
      needs_restart_ = true;
      return;
    }
    const std::vector<Step> steps = fold_loops({{std::move(word), 1, {}}});
    const std::optional<Configuration> end = replay(model, *start, steps, shared_.budget);
    if (end && contains(shared_.findings.question().targets[target_], *end)) {
      shared_.findings.report_run(target_, {*start, steps, *end}, {backward_engine, "found by backward coverability"},
                                  shared_.budget);
    } else {
      ++false_runs_;
    }
  }

  std::optional<Configuration> initial_above(const Arcs& marking) {
    const Model& model = shared_.findings.model();
    return find_member(model, intersection(model.initial, over_locations(net_, covers(marking))), shared_.prover,
                       shared_.budget);
  }

  void conclude() {
    if (false_runs_ > 0) return;
    std::vector<Formula> parts = {shared_.pruner.invariant(used_invariants_) && all_of(roots_.cuts)};
    for (const Node& node : nodes_) {
      if (node.status == Node::Status::Expanded && !found_.contains_less_than(node.marking)) {
        parts.push_back(!covers(node.marking));
      }
    }
    const Origin origin{backward_engine, "backward coverability ends with " +
                                             counted(parts.size() - 1, "least marking") + " and " +
                                             counted(used_invariants_.size() + roots_.cuts.size(), "linear invariant")};
    const auto prove = [&](const Budget&) { return Proof::by_invariant(over_locations(net_, all_of(parts))); };
    shared_.findings.report_unreachable(target_, origin, prove, shared_.prover, shared_.budget);
  }

  SharedState& shared_;
  const Net& net_;
  std::size_t target_;
  Roots roots_;
  bool guesses_;
  bool needs_restart_ = true;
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
  SharedState shared(findings, budget);
  std::list<BackwardSearch> searches;
  for (const std::size_t target : findings.open_targets()) {
    completes_within(budget, budget, [&](const Budget&) {
      if (!findings.is_open(target)) return;
      const std::optional<Roots> roots = shared.roots_of(findings.question().targets[target]);
      if (!roots) return;
      searches.emplace_front(shared, target, *roots, false);
      searches.emplace_back(shared, target, *roots, true);
    });
  }
  while (!searches.empty()) {
    const std::size_t bytes_for_each = memory_allowance(budget) / searches.size();
    searches.remove_if([&](BackwardSearch& search) {
      bool goes_on = false;
      completes_within(budget, budget, [&](const Budget&) { goes_on = search.advance(); });
      return !goes_on || search.bytes() > bytes_for_each;
    });
  }
}

}  // namespace flatacc::backward
