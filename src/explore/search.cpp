#include "explore/search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "explore/finite_set.hpp"
#include "explore/set_points.hpp"
#include "explore/state_table.hpp"

namespace flatacc {
namespace {

constexpr const char* engine = "search";
constexpr std::size_t first_starts = 4;
constexpr std::size_t most_starts = 4096;
constexpr std::size_t states_in_a_lower_bound = 256;
// Beyond this many values in all, a set is better left to the symbolic engines.
constexpr std::size_t most_values_in_a_set = 4'000'000;
constexpr std::size_t default_megabytes = 2000;
constexpr std::size_t share_of_memory = 8;

class Search {
 public:
  Search(Findings& findings, const Budget& budget)
      : findings_(findings),
        model_(findings.model()),
        budget_(budget),
        machine_(model_),
        table_(model_.dimension() + 1) {
    for (const std::size_t target : findings.open_targets()) {
      targets_.emplace_back(target, CompiledSet(findings.question().targets[target]));
    }
  }

  void run() {
    add_starts();
    State state;
    for (StateId next = 0; is_worthwhile(); ++next) {
      // More initial configurations join as the search grows, so that each gets its share.
      while (!starts_complete_ && starts_wanted_ <= most_starts && (next == table_.size() || next >= starts_due_)) {
        add_starts();
      }
      if (next == table_.size()) {
        if (starts_complete_ && successors_complete_) report_exact();
        break;
      }
      if (next == states_in_a_lower_bound) report_lower_bound();
      table_.read(next, state);
      std::size_t successors = 0;
      successors_complete_ &= machine_.for_each_successor(state, [&](TransitionId id, StateView target) {
        ++successors;
        visit(target, {next, id});
      });
      budget_.spend(1 + machine_.leaving(location_of(state)).size() / 128 + successors * (64 + state.size()) / 512);
    }
    if (table_.size() <= states_in_a_lower_bound) report_lower_bound();
  }

 private:
  struct Arrival {
    StateId parent;
    TransitionId transition;
  };
  static constexpr StateId no_parent = ~StateId{0};

  bool set_is_in_sight() const {
    return starts_complete_ && successors_complete_ && table_.size() * model_.dimension() <= most_values_in_a_set;
  }

  bool is_worthwhile() {
    const std::size_t megabytes = budget_.limits().megabytes != 0 ? budget_.limits().megabytes : default_megabytes;
    if (table_.bytes() + arrivals_.capacity() * sizeof(Arrival) > (megabytes << 20U) / share_of_memory) return false;
    std::erase_if(targets_, [&](const auto& target) { return !findings_.is_open(target.first); });
    return !targets_.empty() || set_is_in_sight() || table_.size() < 4 * states_in_a_lower_bound;
  }

  void add_starts() {
    const SetPoints starts = smallest_points(model_, model_.initial, starts_wanted_, budget_);
    for (const State& start : starts.states) visit(start, {no_parent, 0});
    starts_complete_ = starts.complete;
    starts_due_ = 16 * starts_wanted_ * starts_wanted_;
    starts_wanted_ *= 2;
  }

  void visit(StateView state, Arrival arrival) {
    const auto [id, is_new] = table_.insert(state);
    if (!is_new) return;
    arrivals_.push_back(arrival);
    for (const auto& [target, set] : targets_) {
      if (!set.contains(state) || !findings_.is_open(target)) continue;
      findings_.report_run(target, run_to(id), {engine, "found by breadth-first search"}, budget_);
    }
  }

  Witness run_to(StateId id) const {
    Witness witness{{}, {}, to_configuration(table_.at(id))};
    for (; arrivals_[id].parent != no_parent; id = arrivals_[id].parent) {
      witness.steps.push_back(machine_.step_to(arrivals_[id].transition, table_.at(id)));
    }
    std::ranges::reverse(witness.steps);
    witness.start = to_configuration(table_.at(id));
    return witness;
  }

  StateSet first_states(std::size_t count) const {
    std::vector<State> states;
    for (StateId id = 0; id < std::min(count, table_.size()); ++id) states.push_back(table_.at(id));
    return set_of_states(model_, std::move(states), budget_);
  }

  Origin listing(std::size_t count) const {
    return {engine, fmt::format("{} configurations, listed one by one", count)};
  }

  void report_exact() {
    if (!set_is_in_sight()) return;
    Prover prover;
    findings_.report_exact(first_states(table_.size()), listing(table_.size()), prover, budget_);
  }

  void report_lower_bound() {
    if (!findings_.question().wants_set) return;
    findings_.report_under(first_states(states_in_a_lower_bound),
                           listing(std::min(table_.size(), states_in_a_lower_bound)));
  }

  Findings& findings_;
  const Model& model_;
  const Budget& budget_;
  Machine machine_;
  StateTable table_;
  std::vector<Arrival> arrivals_;
  std::vector<std::pair<std::size_t, CompiledSet>> targets_;
  std::size_t starts_wanted_ = first_starts;
  std::size_t starts_due_ = 0;
  bool starts_complete_ = false;
  bool successors_complete_ = true;
};

}  // namespace

void search_breadth_first(Findings& findings, const Budget& budget) {
  Search(findings, budget).run();
}

}  // namespace flatacc
