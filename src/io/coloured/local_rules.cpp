// The rules are read off a small instance of the net: one with a colour for each variable of a transition, and one more
// that stands for all the others.
#include "io/coloured/local_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "io/language/name_table.hpp"

namespace flatacc::inline io::coloured {
namespace {

template <class Tokens, class Visit>
void for_each_tuple(Tokens& multiset, const Visit& visit) {
  for (auto& summand : multiset.summands) visit(summand.tuple);
  for (auto& difference : multiset.differences) {
    for_each_tuple(difference.minuend, visit);
    for_each_tuple(difference.subtrahend, visit);
  }
}

Multiset without_subtrahends(const Multiset& multiset) {
  Multiset whole{.summands = multiset.summands};
  for (const Difference& difference : multiset.differences) whole.add(without_subtrahends(difference.minuend));
  return whole;
}

class RuleFinder {
 public:
  RuleFinder(const ColouredNet& net, std::span<const TypeRef> classes, const Budget& budget)
      : net_(net), classes_(classes), budget_(budget), small_(net) {
    for (const TypeRef& colour_class : classes) {
      if (net.ordered_classes.contains(colour_class)) refuse_to_count(*colour_class, "the net uses their order");
      system_.populations.push_back({colour_class});
    }
    for (const ColouredNet::Place& place : net.places) find_owner(place);
  }

  LocalSystem find(Start start, std::size_t limit) && {
    read_starts();
    shrink();
    const std::optional<Support> support = whole_support(small_, start, limit, budget_);
    if (!support)
      refuse_to_count(*classes_.front(), "the net is too large even so; --unfolding-limit raises the limit");
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      std::set<Token> tokens;
      for (const Token token : support->tokens[place]) tokens.insert(split(small_, place, token).second);
      system_.places[place].tokens.assign(tokens.begin(), tokens.end());
    }
    for (std::uint32_t t = 0; t < net_.transitions.size(); ++t) {
      for (const std::vector<Colour>& colours : support->bindings[t]) add_rule(t, colours);
    }
    return std::move(system_);
  }

 private:
  std::optional<std::size_t> population_of(const TypeRef& colour_class) const {
    const auto found = std::ranges::find(classes_, colour_class);
    return found == classes_.end() ? std::nullopt : std::optional<std::size_t>(found - classes_.begin());
  }

  void find_owner(const ColouredNet::Place& place) {
    LocalSystem::Place& local = system_.places.emplace_back();
    owner_positions_.push_back(0);
    for (const TypeRef& colour_class : place.sort) {
      const std::optional<std::size_t> population = population_of(colour_class);
      if (!population) {
        local.sort.push_back(colour_class);
      } else if (std::exchange(local.population, population)) {
        refuse_to_count(*colour_class, fmt::format("a token of {} has two colours to count", cited(place.name)));
      } else {
        owner_positions_.back() = local.sort.size();
      }
    }
  }

  /// The colour of the owner, and the token without it.
  std::pair<Colour, Token> split(const ColouredNet& net, std::uint32_t place, Token token) const {
    if (!system_.places[place].population) return {0, token};
    const Sort& sort = net.places[place].sort;
    Token later = 1;
    for (std::size_t i = owner_positions_[place] + 1; i < sort.size(); ++i) later *= size_of(*sort[i]);
    const Colour owners = size_of(*sort[owner_positions_[place]]);
    return {static_cast<Colour>(token / later % owners), token / later / owners * later + token % later};
  }

  void read_starts() {
    std::vector<std::map<Colour, Holding>> held(classes_.size());
    std::vector<std::set<Colour>> named(classes_.size());
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      const std::optional<std::size_t> population = system_.places[place].population;
      for (const auto& [token, count] : evaluate(net_.places[place].marking, {})) {
        budget_.spend();
        const auto [owner, rest] = split(net_, place, token);
        (population ? held[*population][owner] : system_.shared_start)[{place, rest}] = count;
      }
      if (!population) continue;
      for_each_tuple(net_.places[place].marking, [&](const std::vector<Component>& tuple) {
        const Component& owner = tuple[owner_positions_[place]];
        if (owner.kind == Component::Kind::Constant) named[*population].insert(owner.offset);
      });
    }
    for (std::size_t i = 0; i < classes_.size(); ++i) set_starts(system_.populations[i], held[i], named[i]);
  }

  /// A marking that lists every colour in the same way means all of them.
  static void set_starts(Population& population, std::map<Colour, Holding>& held, std::set<Colour> named) {
    if (named.size() == size_of(*population.colour_class)) {
      if (!std::ranges::all_of(named, [&](Colour colour) { return held[colour] == held[0]; })) {
        refuse_to_count(*population.colour_class, "the initial marking names each, so a further one has no start");
      }
      named.clear();
    }
    Colour usual = 0;
    while (named.contains(usual)) ++usual;
    population.usual_start = held[usual];
    for (const Colour colour : named) {
      if (held[colour] != population.usual_start) population.named_starts.push_back(held[colour]);
    }
  }

  void shrink() {
    const auto is_counted = [&](const TypeRef& colour_class) { return population_of(colour_class).has_value(); };
    const auto class_of = [&](std::uint32_t variable) { return net_.variables[variable]; };
    for (const ColouredNet::Event& transition : net_.transitions) {
      const auto parties = static_cast<Colour>(std::ranges::count_if(transition.variables(), is_counted, class_of));
      other_ = std::max(other_, parties);
    }
    const auto few = std::make_shared<const FiniteType>(FiniteType{"", 0, other_});
    std::ranges::replace_if(small_.variables, is_counted, few);
    for (std::uint32_t number = 0; number < small_.places.size(); ++number) {
      ColouredNet::Place& place = small_.places[number];
      if (!system_.places[number].population) continue;
      std::ranges::replace_if(place.sort, is_counted, few);
      if (size_of(place.sort) > largest_sort) refuse_to_count(*classes_.front(), cited(place.name) + " is too large");
      // It only serves to find what may occur, so any colour may start with what some colour does.
      place.marking = without_subtrahends(place.marking);
      for_each_tuple(place.marking, [&](std::vector<Component>& tuple) {
        tuple[owner_positions_[number]] = {Component::Kind::All, other_ + 1};
      });
    }
    for (ColouredNet::Event& transition : small_.transitions) {
      shrink(transition.guard, transition.name);
      for (ColouredNet::Arc& arc : transition.inputs) shrink(arc, transition.name);
      for (ColouredNet::Arc& arc : transition.outputs) shrink(arc, transition.name);
    }
  }

  void shrink(Component& colour, const FiniteType& colour_class, const std::string& transition) const {
    if (colour.kind == Component::Kind::Constant) refuse_to_count(colour_class, cited(transition) + " names one");
    colour.class_size = other_ + 1;
  }

  void shrink(ColouredNet::Arc& arc, const std::string& transition) const {
    const std::optional<std::size_t> population = system_.places[arc.place].population;
    if (!population) return;
    for_each_tuple(arc.tokens, [&](std::vector<Component>& tuple) {
      shrink(tuple[owner_positions_[arc.place]], *classes_[*population], transition);
    });
  }

  void shrink(Guard& guard, const std::string& transition) const {
    for (Guard& operand : guard.operands) shrink(operand, transition);
    const Component& side = guard.left.kind == Component::Kind::Variable ? guard.left : guard.right;
    if (side.kind != Component::Kind::Variable || !population_of(net_.variables[side.variable])) return;
    const FiniteType& colour_class = *net_.variables[side.variable];
    shrink(guard.left, colour_class, transition);
    shrink(guard.right, colour_class, transition);
  }

  /// Of the bindings that differ only in the names of their parties, it takes the one that uses 0, 1, ... in turn.
  void add_rule(std::uint32_t number, const std::vector<Colour>& colours) {
    budget_.spend(1 + colours.size());
    const ColouredNet::Event& transition = small_.transitions[number];
    const std::vector<std::uint32_t> variables = transition.variables();
    LocalRule rule{.transition = number, .of_the_others = std::vector<Change>(classes_.size())};
    Binding binding(variables.empty() ? 0 : variables.back() + 1, unbound);
    std::vector<std::vector<std::size_t>> parties(classes_.size());
    for (std::size_t i = 0; i < variables.size(); ++i) {
      const TypeRef& colour_class = net_.variables[variables[i]];
      const std::optional<std::size_t> population = population_of(colour_class);
      binding[variables[i]] = colours[i];
      if (!population) {
        rule.labels.push_back(colour_class->label(colour_class->first + colours[i]));
        continue;
      }
      std::vector<std::size_t>& known = parties[*population];
      if (colours[i] > known.size()) return;
      if (colours[i] < known.size()) {
        rule.labels.push_back(fmt::format("={}", rule.parties[known[colours[i]]].label + 1));
        continue;
      }
      known.push_back(rule.parties.size());
      rule.parties.push_back({*population, i});
      rule.labels.emplace_back();
    }
    for (Holding Change::* const side : {&Change::taken, &Change::given}) {
      for (const auto& [place, tokens] : side == &Change::taken ? transition.inputs : transition.outputs) {
        const std::optional<std::size_t> population = system_.places[place].population;
        for (const auto& [token, count] : evaluate(tokens, binding)) {
          budget_.spend();
          const auto [owner, rest] = split(small_, place, token);
          if (!population) {
            (rule.shared.*side)[{place, rest}] += count;
          } else if (owner < parties[*population].size()) {
            (rule.parties[parties[*population][owner]].change.*side)[{place, rest}] += count;
          } else if (owner == other_) {
            (rule.of_the_others[*population].*side)[{place, rest}] += count;
          }
        }
      }
    }
    system_.rules.push_back(std::move(rule));
  }

  const ColouredNet& net_;
  std::span<const TypeRef> classes_;
  const Budget& budget_;
  ColouredNet small_;
  /// The last colour of the small net.
  Colour other_ = 0;
  std::vector<std::size_t> owner_positions_;  ///< by place
  LocalSystem system_;
};

}  // namespace

LocalSystem local_system(const ColouredNet& net, std::span<const TypeRef> classes, Start start, std::size_t limit,
                         const Budget& budget) {
  return RuleFinder(net, classes, budget).find(start, limit);
}

void refuse_to_count(const FiniteType& colour_class, const std::string& cause) {
  throw InputError(fmt::format("--parameter: error: the number of colours of {} cannot be left open: {}",
                               cited(colour_class.name), cause));
}

}  // namespace flatacc::inline io::coloured
