// Local model checking: a pair of a configuration and a subformula is looked at only when another depends on it, and
// both true and false answers end a search at once (the certain zero on the dependency graphs of Dalsgaard and
// others, 2017). An until searches depth first. A component that is left without success is false, and on
// success all that is still open is true, so each pair is visited once. An inner search may be cut short, which leaves
// its pair unknown and lets the outer one try elsewhere.
#include "engines/ctl/local_search.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

#include "base/memory.hpp"
#include "engines/ctl/formula.hpp"

namespace flatacc::ctl {
namespace {

constexpr std::uint32_t unseen = 3;
constexpr std::uint32_t first_live = 4;
constexpr Work ticks_between_reports = 64 * ticks_per_unit_of_work;

std::uint32_t label_of(Truth truth) {
  return static_cast<std::uint32_t>(truth);
}

Truth truth_of(bool is_true) {
  return is_true ? Truth::True : Truth::False;
}

/// Kleene's connectives, which look no further than they must.
template <class ValueOf>
Truth connect(Ctl::Kind kind, const std::vector<std::uint32_t>& operands, const ValueOf& value_of) {
  if (kind == Ctl::Kind::Not) {
    const Truth denied = value_of(operands.front());
    return denied == Truth::Unknown ? denied : truth_of(denied == Truth::False);
  }
  Truth whole = truth_of(kind == Ctl::Kind::And);
  for (const std::uint32_t operand : operands) {
    const Truth part = value_of(operand);
    if (part == truth_of(kind == Ctl::Kind::Or)) return part;
    if (part == Truth::Unknown) whole = part;
  }
  return whole;
}

bool is_connective(Ctl::Kind kind) {
  return kind == Ctl::Kind::Not || kind == Ctl::Kind::And || kind == Ctl::Kind::Or;
}

}  // namespace

/// One depth-first search for an until or an always, which finds components by the path-based method.
class LocalSearch::Descent {
 public:
  Descent(LocalSearch& search, Node& node, Work deadline) : search_(search), node_(node), deadline_(deadline) {}

  Truth run(StateId start) {
    bool succeeds = meet(start);
    while (!succeeds && !path_.empty() && search_.has_time(deadline_)) {
      if (moves_.size() == path_.back().first_move) {
        retreat();
        continue;
      }
      const Move move = moves_.back();
      moves_.pop_back();
      const std::optional<StateId> next = search_.follow(path_.back().state, move);
      roots_.back().has_doubt |= !next;
      succeeds = next && meet(*next);
      note_bytes(moves_.capacity() * sizeof(Move) + live_.capacity() * (sizeof(Frame) + sizeof(Root)));
    }
    note_bytes(0);
    for (const StateId id : live_) label(node_, id) = succeeds ? label_of(Truth::True) : unseen;
    return label(node_, start) == unseen ? Truth::Unknown : static_cast<Truth>(label(node_, start));
  }

 private:
  struct Frame {
    StateId state;
    std::size_t first_move;
  };
  struct Root {
    std::uint32_t place;
    bool has_doubt;
  };

  void note_bytes(std::size_t bytes) { search_.stacked_bytes_ += bytes - std::exchange(bytes_, bytes); }

  /// Returns whether the search has succeeded.
  bool meet(StateId id) {
    if (label(node_, id) == unseen) enter(id);
    const std::uint32_t found = label(node_, id);
    if (found == label_of(Truth::Unknown) && !roots_.empty()) roots_.back().has_doubt = true;
    if (found < first_live) return found == label_of(Truth::True);
    if (std::exchange(is_fresh_, false)) return false;
    if (node_.kind == Ctl::Kind::ExistsAlways) return true;
    bool has_doubt = false;
    for (; roots_.back().place > found - first_live; roots_.pop_back()) has_doubt |= roots_.back().has_doubt;
    roots_.back().has_doubt |= has_doubt;
    return false;
  }

  void enter(StateId id) {
    const auto [here, goes_on] = search_.visit(node_, id, deadline_);
    if (!goes_on) {
      label(node_, id) = label_of(here);
      return;
    }
    const std::size_t first_move = moves_.size();
    const bool is_complete = search_.list_moves(id, moves_);
    if (node_.kind == Ctl::Kind::ExistsAlways && is_complete && moves_.size() == first_move) {
      label(node_, id) = label_of(Truth::True);
      return;
    }
    const auto place = static_cast<std::uint32_t>(live_.size());
    label(node_, id) = first_live + place;
    live_.push_back(id);
    roots_.push_back({place, here == Truth::Unknown || !is_complete});
    path_.push_back({id, first_move});
    is_fresh_ = true;
  }

  void retreat() {
    const std::uint32_t place = label(node_, path_.back().state) - first_live;
    path_.pop_back();
    if (roots_.back().place != place) return;
    const bool has_doubt = roots_.back().has_doubt;
    roots_.pop_back();
    if (!roots_.empty()) roots_.back().has_doubt |= has_doubt;
    for (; live_.size() > place; live_.pop_back()) {
      label(node_, live_.back()) = label_of(has_doubt ? Truth::Unknown : Truth::False);
    }
  }

  LocalSearch& search_;
  Node& node_;
  Work deadline_;
  std::vector<Frame> path_;
  std::vector<Move> moves_;
  std::vector<StateId> live_;  ///< each reaches the end of the path
  std::vector<Root> roots_;
  bool is_fresh_ = false;
  std::size_t bytes_ = 0;
};

LocalSearch::LocalSearch(const Machine& machine, const Ctl& formula, std::uint64_t seed)
    : machine_(machine), random_(seed), table_(machine.width()), cursor_(machine) {
  compile(formula);
}

std::uint32_t LocalSearch::compile(const Ctl& formula) {
  Node node{.kind = formula.kind};
  for (const Ctl& operand : formula.operands) node.operands.push_back(compile(operand));
  if (formula.kind == Ctl::Kind::Atom) node.atom.emplace(formula.atom);
  if (formula.kind == Ctl::Kind::ExistsUntil) {
    node.beacon = necessary(formula.operands.back());
    if (std::ranges::all_of(node.beacon, &Formula::is_true)) node.beacon = sufficient(formula.operands.back());
  }
  nodes_.push_back(std::move(node));
  return positions_[&formula] = static_cast<std::uint32_t>(nodes_.size() - 1);
}

void LocalSearch::restart(Style style) {
  style_ = style;
  table_ = StateTable(machine_.width());
  cursor_.move_to(table_.loaded());
  loaded_.reset();
  for (Node& node : nodes_) node.labels = std::vector<std::uint32_t>();
  biases_.resize(style.order == Style::Order::Biased ? machine_.model().transitions.size() : 0);
  for (std::uint32_t& bias : biases_) bias = static_cast<std::uint32_t>(random_.next());
  ticks_ += biases_.size() / 2;
  stacked_bytes_ = 0;
  was_cut_short_ = false;
}

Truth LocalSearch::decide(StateView start, Work work, const Budget& budget) {
  budget_ = budget;
  return value(static_cast<std::uint32_t>(nodes_.size() - 1), table_.insert(start).first,
               work * ticks_per_unit_of_work);
}

Truth LocalSearch::known(const Ctl& subformula, StateView state) const {
  const auto look_up = [&](const auto& self, std::uint32_t index) -> Truth {
    const Node& node = nodes_[index];
    if (node.atom) return truth_of(node.atom->contains(state));
    if (is_connective(node.kind)) return connect(node.kind, node.operands, [&](auto part) { return self(self, part); });
    const std::optional<StateId> id = table_.find(state);
    return id && *id < node.labels.size() && node.labels[*id] < unseen ? static_cast<Truth>(node.labels[*id])
                                                                       : Truth::Unknown;
  };
  return look_up(look_up, positions_.at(&subformula));
}

std::uint32_t& LocalSearch::label(Node& node, StateId id) {
  if (id >= node.labels.size()) node.labels.resize(id + 1 + id / 2, unseen);
  return node.labels[id];
}

bool LocalSearch::has_time(Work deadline) {
  if (++ticks_ >= reported_ticks_ + ticks_between_reports) {
    budget_.spend((ticks_ - std::exchange(reported_ticks_, ticks_)) / ticks_per_unit_of_work);
    if (bytes() > memory_allowance(budget_)) throw Stopped(StopReason::MemoryLimit);
  }
  was_cut_short_ |= ticks_ > deadline;
  return ticks_ <= deadline;
}

std::size_t LocalSearch::bytes() const {
  std::size_t total = table_.bytes() + stacked_bytes_;
  for (const Node& node : nodes_) total += node.labels.capacity() * sizeof(std::uint32_t);
  return total;
}

void LocalSearch::load(StateId id) {
  if (std::exchange(loaded_, id) == id) return;
  ticks_ += 8 * table_.depth();
  for (const Write write : table_.load(id)) {
    cursor_.set(write);
    ++ticks_;
  }
}

bool LocalSearch::list_moves(StateId id, std::vector<Move>& moves) {
  load(id);
  const std::size_t first = moves.size();
  bool is_complete = true;
  for (const TransitionId transition : cursor_.enabled()) {
    if (!machine_.chooses(transition)) {
      moves.push_back({transition, false});
      continue;
    }
    ticks_ += 8 * ticks_per_unit_of_work;
    is_complete &= machine_.for_each_outcome(transition, cursor_.state(), writes_,
                                             [&] { moves.push_back({table_.insert_written(writes_).first, true}); });
  }
  const std::span own = std::span(moves).subspan(first);
  ticks_ += cursor_.take_ticks() + own.size();
  if (biases_.empty() || !is_complete) {
    random_.shuffle(own);
  } else {
    std::ranges::sort(own, {}, [&](Move move) { return biases_[move.number]; });
    ticks_ += 3 * own.size();
  }
  return is_complete;
}

std::optional<StateId> LocalSearch::follow(StateId id, Move move) {
  if (move.is_state) return move.number;
  load(id);
  ticks_ += 24 * table_.depth();
  writes_.clear();
  if (!machine_.effect(move.number, cursor_.state(), writes_)) return std::nullopt;
  return table_.insert_written(writes_).first;
}

Truth LocalSearch::value(std::uint32_t index, StateId id, Work work) {
  Node& node = nodes_[index];
  if (node.atom) {
    load(id);
    ticks_ += 8;
    return truth_of(node.atom->contains(cursor_.state()));
  }
  if (is_connective(node.kind))
    return connect(node.kind, node.operands, [&](auto part) { return value(part, id, work); });
  if (label(node, id) != unseen) return static_cast<Truth>(label(node, id));
  const Work deadline = ticks_ + work;
  const bool is_wide = style_.order == Style::Order::BreadthFirst || style_.order == Style::Order::BestFirst;
  const Truth found = node.kind == Ctl::Kind::ExistsNext               ? some_successor(node, id, deadline)
                      : node.kind == Ctl::Kind::ExistsUntil && is_wide ? best_first(node, id, deadline)
                                                                       : Descent(*this, node, deadline).run(id);
  label(node, id) = label_of(found);
  return found;
}

Work LocalSearch::inner_work(Work deadline) const {
  return ticks_ < deadline ? (deadline - ticks_) / style_.share : 0;
}

LocalSearch::Visit LocalSearch::visit(const Node& node, StateId id, Work deadline) {
  const bool is_until = node.kind == Ctl::Kind::ExistsUntil;
  const Truth goal = is_until ? value(node.operands.back(), id, inner_work(deadline)) : Truth::False;
  if (goal == Truth::True) return {goal, false};
  const Truth meanwhile = value(node.operands.front(), id, inner_work(deadline));
  return {meanwhile == Truth::Unknown ? meanwhile : goal, meanwhile == Truth::True};
}

Truth LocalSearch::some_successor(const Node& node, StateId id, Work deadline) {
  std::vector<Move> moves;
  Truth found = list_moves(id, moves) ? Truth::False : Truth::Unknown;
  for (const Move move : moves) {
    if (!has_time(deadline)) return Truth::Unknown;
    const std::optional<StateId> next = follow(id, move);
    const Truth there = next ? value(node.operands.front(), *next, inner_work(deadline)) : Truth::Unknown;
    if (there == Truth::True) return there;
    if (there == Truth::Unknown) found = there;
  }
  return found;
}

/// It finds a goal that lies near, but on success it labels only the way there.
Truth LocalSearch::best_first(Node& node, StateId start, Work deadline) {
  const bool is_guided = style_.order == Style::Order::BestFirst;
  if (is_guided && !node.guide) node.guide.emplace(node.beacon);
  struct Arrival {
    StateId state;
    std::uint32_t parent;
  };
  std::vector<Arrival> met;
  std::priority_queue<std::pair<std::int64_t, std::uint32_t>> frontier;
  bool has_doubt = false;
  std::optional<std::uint32_t> success;
  const auto meet = [&](StateId id, std::uint32_t parent) {
    if (label(node, id) == unseen) {
      const auto [here, goes_on] = visit(node, id, deadline);
      has_doubt |= here == Truth::Unknown;
      label(node, id) = goes_on ? first_live : label_of(here);
      if (goes_on) {
        const auto place = static_cast<std::uint32_t>(met.size());
        if (is_guided) load(id);
        ticks_ += 16 + (is_guided ? 2 * node.guide->size() : 0);
        frontier.emplace(-std::int64_t{is_guided ? node.guide->distance(cursor_.state()) : place}, place);
        met.push_back({id, parent});
      }
    }
    has_doubt |= label(node, id) == label_of(Truth::Unknown);
    if (label(node, id) == label_of(Truth::True)) success = parent;
  };
  meet(start, 0);
  if (met.empty()) return static_cast<Truth>(label(node, start));
  for (std::vector<Move> moves; !success && !frontier.empty() && has_time(deadline); moves.clear()) {
    const std::uint32_t place = frontier.top().second;
    frontier.pop();
    has_doubt |= !list_moves(met[place].state, moves);
    for (std::size_t i = 0; i < moves.size() && !success; ++i) {
      const std::optional<StateId> next = follow(met[place].state, moves[i]);
      has_doubt |= !next;
      if (next) meet(*next, place);
    }
  }
  const bool is_refuted = !success && frontier.empty() && !has_doubt;
  for (const Arrival& arrival : met) label(node, arrival.state) = is_refuted ? label_of(Truth::False) : unseen;
  if (!success) return is_refuted ? Truth::False : Truth::Unknown;
  for (std::uint32_t place = *success; place != 0; place = met[place].parent) {
    label(node, met[place].state) = label_of(Truth::True);
  }
  return Truth::True;
}

}  // namespace flatacc::ctl
