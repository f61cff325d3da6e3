#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "ltl/fair_system.hpp"

namespace flatacc::ltl {

/// A configuration with a phase. Nodes are numbered densely.
using Node = std::uint32_t;

struct Move {
  TransitionId transition;
  std::uint32_t variant;  ///< tells the successors by one transition apart
  Phase phase;            ///< after the move
  Marks marks;
};

struct Hop {
  Node source;
  Move move;
};

/// A product of a system and an automaton, built as it is explored.
class RunGraph {
 public:
  virtual ~RunGraph() = default;

  /// Appends the moves from a node, the most promising last. Their order may vary between calls.
  virtual void list_moves(Node node, std::vector<Move>& moves) = 0;
  /// Nothing if the move leaves the graph.
  virtual std::optional<Node> follow(Node node, const Move& move) = 0;
  /// Valid until the next call of any method.
  virtual StateView configuration(Node node) = 0;
  virtual std::size_t bytes() const = 0;
};

/// A path through a graph. Its end, unless it is empty, is not stored.
using Path = std::vector<Hop>;

struct CycleSearch {
  Marks all_marks = 1;
  /// The search gives up after about this many edges, or when it takes too much memory.
  std::size_t most_edges = std::numeric_limits<std::size_t>::max();
  /// Is shown the path of the search and its end whenever it has grown by a part. Returns true to end the search.
  std::function<bool(const Path&, Node)> on_longer_path;
};

struct Cycle {
  Path stem;
  Path loop;  ///< not empty

  Node start() const { return (stem.empty() ? loop : stem).front().source; }
};

struct CycleOutcome {
  std::optional<Cycle> cycle;
  bool is_exhaustive = false;
  std::size_t nodes = 0;
  std::size_t edges = 0;
};

/// Looks for a reachable cycle that is fair and has all marks.
CycleOutcome find_fair_cycle(const FairSystem& system, RunGraph& graph, std::span<const Node> starts,
                             const CycleSearch& search, const Budget& budget);

/// A shortest path of at least one hop, within `allowed` nodes, whose last hop satisfies `is_goal`.
struct Route {
  Path path;
  Node end;
};
std::optional<Route> shortest_route(RunGraph& graph, std::span<const Node> starts,
                                    const std::function<bool(Node)>& allowed,
                                    const std::function<bool(const Move&, Node)>& is_goal, const Budget& budget);

}  // namespace flatacc::ltl
