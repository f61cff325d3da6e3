#include "io/coloured/counting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/trace.hpp"
#include "io/coloured/local_states.hpp"
#include "io/coloured/support.hpp"
#include "io/formats/fresh_names.hpp"
#include "io/nets/petri_net.hpp"

namespace flatacc::inline io::coloured {
namespace {

class Counting {
 public:
  Counting(const ColouredNet& net, const std::vector<TypeRef>& classes, const LoadOptions& options, NetNotes& notes,
           const Budget& budget)
      : net_(net),
        limit_(options.unfolding_limit),
        notes_(notes),
        budget_(budget),
        system_(local_system(net, classes, start_of(options), limit_, budget)),
        states_(net, system_, start_of(options), budget) {}

  Model build() && {
    add_shared_places();
    add_states();
    add_sizes();
    auto rule = system_.rules.begin();
    for (std::uint32_t t = 0; t < net_.transitions.size(); ++t) {
      const std::size_t first = model_.transitions.size();
      for (; rule != system_.rules.end() && rule->transition == t; ++rule) add_members(*rule, {});
      if (model_.transitions.size() > first) continue;
      model_.transitions.push_back({.name = net_.transitions[t].name, .guard = Formula::constant(false)});
    }
    model_.initial = {all_of(std::move(start_))};
    return std::move(model_);
  }

 private:
  /// A party's local state, before and after.
  using Move = std::pair<std::size_t, std::size_t>;

  Var counter_of(std::size_t state) const { return notes_.local_states.first + static_cast<Var>(state); }
  Term count_of(std::size_t state) const { return Term::variable(counter_of(state)); }

  Variable variable_for(const PlacedToken& token) const {
    return element_of(net_.places[token.first].name, system_.places[token.first].sort, token.second);
  }

  void add_shared_places() {
    for (std::uint32_t number = 0; number < net_.places.size(); ++number) {
      const LocalSystem::Place& place = system_.places[number];
      const auto first = static_cast<Var>(model_.dimension());
      const std::vector<Token> tokens = place.sort.empty() ? std::vector<Token>{0} : place.tokens;
      for (const Token token : place.population ? std::span<const Token>() : tokens) {
        budget_.spend();
        const auto x = static_cast<Var>(model_.dimension());
        const auto marked = system_.shared_start.find({number, token});
        start_.push_back(equal(Term::variable(x), marked == system_.shared_start.end() ? 0 : marked->second));
        shared_[{number, token}] = x;
        model_.variables.push_back(variable_for({number, token}));
      }
      notes_.coloured_places.push_back({net_.places[number].name, first, static_cast<Var>(model_.dimension()) - first});
    }
  }

  /// Where a colour that has a token of a place never holds another, the counter is that place itself.
  void add_states() {
    notes_.local_states.first = static_cast<Var>(model_.dimension());
    std::vector<bool> has_company(net_.places.size());
    std::vector<std::vector<Monomial>> owned(net_.places.size());
    for (std::size_t state = 0; state < states_.size(); ++state) {
      for (const auto& [token, count] : states_[state]) {
        if (count > 1 || states_[state].size() > 1) has_company[token.first] = true;
        std::vector<Monomial>& sum = owned[token.first];
        if (sum.empty() || sum.back().variable != counter_of(state)) sum.push_back({counter_of(state), 0});
        sum.back().coefficient += count;
      }
    }
    for (std::size_t place = 0; place < owned.size(); ++place)
      notes_.coloured_places[place].owned = Term(owned[place], 0);
    model_.variables.resize(counter_of(states_.size()));
    FreshNames names;
    for (const ColouredNet::Place& place : net_.places) names.claim(place.name);
    for (std::size_t population = 0; population < system_.populations.size(); ++population) {
      for (const auto& [holding, state] : states_.of(population)) {
        const bool is_a_place = holding.size() == 1 && !has_company[holding.begin()->first.first];
        model_.variables[counter_of(state)] =
            is_a_place ? variable_for(holding.begin()->first) : Variable{names.claim(name_of(population, holding))};
      }
    }
    notes_.local_states.second = static_cast<Var>(model_.dimension());
  }

  /// Such as `Client{waiting+2*ticket[red]}`.
  std::string name_of(std::size_t population, const Holding& holding) const {
    std::vector<std::string> parts;
    for (const auto& [token, count] : holding) {
      parts.push_back((count == 1 ? "" : count.to_string() + '*') + shown_place(notes_, variable_for(token).name));
    }
    return fmt::format("{}{{{}}}", system_.populations[population].colour_class->name, fmt::join(parts, "+"));
  }

  void add_sizes() {
    for (std::size_t number = 0; number < system_.populations.size(); ++number) {
      const Population& population = system_.populations[number];
      const Term size = Term::variable(static_cast<Var>(model_.dimension()));
      model_.variables.push_back({population.colour_class->name, VariableKind::Parameter});
      const Integer named = population.named_starts.size();
      start_.push_back(at_least(size, std::max<Integer>(named, 1)));
      for (const auto& [holding, state] : states_.of(number)) {
        budget_.spend(1 + population.named_starts.size());
        const Term colours = holding == population.usual_start
                                 ? size - named
                                 : Term(Integer(std::ranges::count(population.named_starts, holding)));
        start_.push_back(equal(count_of(state), colours));
      }
    }
  }

  /// One for each way to choose the local states of the parties after those that have a move.
  void add_members(const LocalRule& rule, const std::vector<Move>& moves) {
    if (moves.size() == rule.parties.size()) return add_member(rule, moves);
    const LocalRule::Party& party = rule.parties[moves.size()];
    for (const std::size_t state : states_.of(party.population) | std::views::values) {
      budget_.spend();
      const std::optional<std::size_t> next = states_.after(party.population, state, party.change);
      if (!next) continue;
      std::vector<Move> more = moves;
      more.emplace_back(state, *next);
      add_members(rule, more);
    }
  }

  void add_member(const LocalRule& rule, const std::vector<Move>& moves) {
    PetriNet::Event event;
    std::map<Var, ArcBundle>& arcs = event.arcs;
    for (const ArcKind kind : {ArcKind::Input, ArcKind::Output}) {
      for (const auto& [token, count] : kind == ArcKind::Input ? rule.shared.taken : rule.shared.given) {
        if (!shared_.contains(token)) return;
        arcs[shared_[token]].add(kind, count);
      }
    }
    std::vector<std::string> labels = rule.labels;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      labels[rule.parties[i].label] = shown_place(notes_, model_.variables[counter_of(moves[i].first)].name);
      arcs[counter_of(moves[i].first)].taken += 1;
      arcs[counter_of(moves[i].second)].given += 1;
    }
    event.name = member_name(net_.transitions[rule.transition].name, labels);
    Transition& member = model_.transitions.emplace_back(to_transition(event));
    std::vector<Formula> tests = conjuncts(member.guard);
    Substitution& after = member.updates;
    for (std::size_t population = 0; population < rule.of_the_others.size(); ++population) {
      if (rule.of_the_others[population] != Change()) move_the_others(population, rule, arcs, tests, after);
    }
    std::erase_if(after, [](const auto& update) { return update.second == Term::variable(update.first); });
    size_ += 1 + (tests.size() + after.size()) / arcs_per_binding;
    if (size_ > limit_) {
      refuse_to_count(*system_.populations.front().colour_class,
                      "the net is too large even so; --unfolding-limit raises the limit");
    }
    member.guard = all_of(std::move(tests));
  }

  /// A broadcast: all colours but the parties change together, and none may lack what is taken.
  void move_the_others(std::size_t population, const LocalRule& rule, std::map<Var, ArcBundle>& arcs,
                       std::vector<Formula>& tests, Substitution& after) const {
    for (const std::size_t state : states_.of(population) | std::views::values) {
      budget_.spend(4);
      const Term others = count_of(state) - arcs[counter_of(state)].taken;
      const std::optional<std::size_t> next = states_.after(population, state, rule.of_the_others[population]);
      if (!next) tests.push_back(at_most(others, 0));
      if (!next || next == state) continue;
      const auto add = [&](std::size_t to, const Term& amount) {
        Term& value = after.try_emplace(counter_of(to), count_of(to)).first->second;
        value = value + amount;
      };
      add(state, -others);
      add(*next, others);
    }
  }

  const ColouredNet& net_;
  std::size_t limit_;
  NetNotes& notes_;
  const Budget& budget_;
  LocalSystem system_;
  LocalStates states_;
  std::map<PlacedToken, Var> shared_;
  std::vector<Formula> start_;
  std::size_t size_ = 0;
  Model model_;
};

}  // namespace

std::vector<TypeRef> classes_to_count(const ColouredNet& net, const LoadOptions& options) {
  std::vector<TypeRef> classes;
  for (const auto& [name, colour_class] : net.names.types) {
    if (std::ranges::count(options.parameters, name) == 0) continue;
    const auto is_another_name = [&](const auto& other) { return other.second == colour_class && other.first != name; };
    if (std::ranges::any_of(net.names.types, is_another_name)) {
      refuse_to_count(*colour_class, "another sort has the same range, and the file does not keep them apart");
    }
    classes.push_back(colour_class);
  }
  return classes;
}

void count_colours(const ColouredNet& net, const std::vector<TypeRef>& classes, const LoadOptions& options,
                   Document& document, NetNotes& notes, const Budget& budget) {
  document.model = Counting(net, classes, options, notes, budget).build();
  Provenance names = net.names;
  for (const TypeRef& colour_class : classes) {
    const auto is_counted = [&](const auto& entry) { return entry.second == colour_class; };
    std::erase_if(names.types, is_counted);
    std::erase_if(names.enumerations, is_counted);
  }
  document.provenance = std::make_shared<const Provenance>(std::move(names));
  trace(budget, "counting", "{} counters and {} transitions", document.model.dimension(),
        document.model.transitions.size());
}

}  // namespace flatacc::inline io::coloured
