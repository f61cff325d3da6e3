#include "io/coloured/pnml_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "io/language/name_table.hpp"

namespace flatacc::inline io::coloured {
namespace {

constexpr std::size_t any_count = std::numeric_limits<std::size_t>::max();

/// Each is an equation or a `<`, perhaps with its sides swapped and perhaps negated.
struct Relation {
  std::string_view element;
  Guard::Kind kind;
  bool is_swapped, is_negated;
};
constexpr std::array relations = {Relation{"equality", Guard::Kind::Equal, false, false},
                                  Relation{"inequality", Guard::Kind::Equal, false, true},
                                  Relation{"lessthan", Guard::Kind::Less, false, false},
                                  Relation{"greaterthan", Guard::Kind::Less, true, false},
                                  Relation{"lessthanorequal", Guard::Kind::Less, true, true},
                                  Relation{"greaterthanorequal", Guard::Kind::Less, false, true}};

Guard negated(Guard guard) {
  if (guard.kind == Guard::Kind::Not) return std::move(guard.operands.front());
  Guard negation{Guard::Kind::Not};
  negation.operands.push_back(std::move(guard));
  return negation;
}

Multiset plain_tokens(const Integer& count) {
  return {.summands = {Summand{count, {}}}};
}

}  // namespace

Element PnmlNetBuilder::structure_of(Element node, std::string_view label) const {
  const Element found = file_.optional_child(node, label);
  return found.empty() ? found : only_element(file_, file_.required_child(found, "structure"));
}

std::vector<Element> PnmlNetBuilder::subterms(Element element, std::size_t fewest, std::size_t most) const {
  std::vector<Element> operands = elements_in(element);
  if (operands.size() < fewest || operands.size() > most) {
    file_.fail(element, fmt::format("{} takes {}{} subterms, but has {}", tag_of(element),
                                    fewest == most ? "" : "at least ", fewest, operands.size()));
  }
  for (Element& operand : operands) {
    if (name_of(operand) == "subterm") operand = only_element(file_, operand);
  }
  return operands;
}

void PnmlNetBuilder::check_name(Element element, const std::string& name) const {
  if (name.find_first_of("[(") != std::string::npos)
    file_.fail(element, "in a coloured net, an id may have no bracket");
}

void PnmlNetBuilder::add_place(Element element, const PetriNet::Place& plain) {
  check_name(element, plain.name);
  if (plain.capacity) file_.fail(element, "capacities are not supported in a coloured net");
  ColouredNet::Place place{.name = plain.name};
  if (const Element type = structure_of(element, "type")) place.sort = declarations_.sort(type);
  if (const Element marking = structure_of(element, "hlinitialMarking")) {
    place.marking = tokens_for(place.sort, marking);
    if (!ColouredNet::Event{.inputs = {{0, place.marking}}}.variables().empty()) {
      file_.fail(marking, "an initial marking may have no variable");
    }
  } else if (plain.tokens != 0) {
    if (!place.sort.empty()) file_.fail(element, "this place has tokens, but no <hlinitialMarking> for their colours");
    place.marking = plain_tokens(plain.tokens);
  }
  initial_tokens_ += place.marking.breadth();
  if (initial_tokens_ > max_names) {
    file_.fail(element, fmt::format("the initial marking has more than {} colours, which is the limit", max_names));
  }
  net_.places.push_back(std::move(place));
}

void PnmlNetBuilder::add_transition(Element element, std::string name) {
  check_name(element, name);
  const Element condition = structure_of(element, "condition");
  net_.transitions.push_back({std::move(name), condition.empty() ? Guard() : guard(condition, 0)});
}

void PnmlNetBuilder::add_arc(Element element, Var place, TransitionId transition, ArcKind kind, const Integer& weight) {
  if (kind != ArcKind::Input && kind != ArcKind::Output) {
    file_.fail(element, "inhibitor, reset and read arcs are not supported in a coloured net");
  }
  const Sort& sort = net_.places[place].sort;
  const Element inscription = structure_of(element, "hlinscription");
  if (inscription.empty() && !sort.empty()) file_.fail(element, "this arc has no <hlinscription> for its colours");
  ColouredNet::Event& event = net_.transitions[transition];
  (kind == ArcKind::Input ? event.inputs : event.outputs)
      .push_back({place, inscription.empty() ? plain_tokens(weight) : tokens_for(sort, inscription)});
}

Multiset PnmlNetBuilder::tokens_for(const Sort& sort, Element element) {
  Typed read = term(element, 0);
  if (read.sort != sort) file_.fail(element, "this term is not of the place's sort");
  if (read.tokens.breadth() > max_names) {
    file_.fail(element, fmt::format("this term has more than {} colours, which is the limit", max_names));
  }
  return std::move(read.tokens);
}

Typed PnmlNetBuilder::term(Element element, std::size_t depth) {
  budget_.spend();
  file_.check_depth(element, depth);
  const std::string_view kind = name_of(element);
  if (kind == "variable") return declarations_.variable(element);
  if (kind == "useroperator") return declarations_.named_colours(element);
  if (kind == "dotconstant") return {{}, plain_tokens(1)};
  if (kind == "booleanconstant")
    return constant_term(FiniteType::boolean(), element.attribute("value").as_bool() ? 1 : 0);
  if (kind == "finiteintrangeconstant") return range_constant(element);
  if (kind == "successor" || kind == "predecessor") return neighbour(element, depth);
  if (kind == "tuple") return tuple(element, depth);
  if (kind == "numberof" || kind == "scalarproduct") return multiple(element, depth);
  if (kind == "add") return sum(element, subterms(element, 1, any_count), depth);
  if (kind == "empty") return {declarations_.sort(only_element(file_, element))};
  if (kind == "all") {
    Typed all{declarations_.sort(only_element(file_, element)), plain_tokens(1)};
    for (const TypeRef& colour_class : all.sort) {
      all.tokens.summands.front().tuple.push_back({Component::Kind::All, size_of(*colour_class)});
    }
    return all;
  }
  if (kind != "subtract") file_.fail(element, tag_of(element) + " is not supported as a term");
  const std::vector<Element> operands = subterms(element, 2, any_count);
  Typed whole = term(operands.front(), depth + 1);
  Typed part = sum(element, std::span(operands).subspan(1), depth);
  if (whole.sort != part.sort) file_.fail(element, "the subterms of <subtract> have different sorts");
  Typed rest{std::move(whole.sort)};
  rest.tokens.differences.push_back({std::move(whole.tokens), std::move(part.tokens)});
  return rest;
}

Typed PnmlNetBuilder::tuple(Element element, std::size_t depth) {
  Typed joined{{}, plain_tokens(1)};
  for (const Element operand : subterms(element, 1, any_count)) {
    const Typed next = term(operand, depth + 1);
    const std::size_t length = joined.tokens.length() * next.tokens.length();
    if (length > max_names) {
      file_.fail(element, fmt::format("this is a sum of more than {} tuples, which is the limit", max_names));
    }
    budget_.spend(length * (1 + joined.sort.size()));
    joined.sort.insert(joined.sort.end(), next.sort.begin(), next.sort.end());
    joined.tokens = product(joined.tokens, next.tokens);
  }
  return joined;
}

Typed PnmlNetBuilder::sum(Element element, std::span<const Element> operands, std::size_t depth) {
  Typed total = term(operands.front(), depth + 1);
  for (const Element operand : operands.subspan(1)) {
    Typed next = term(operand, depth + 1);
    if (next.sort != total.sort) file_.fail(operand, "the subterms of " + tag_of(element) + " have different sorts");
    budget_.spend(next.tokens.length());
    total.tokens.add(std::move(next.tokens));
  }
  return total;
}

/// Some of the contest's models leave out a factor of 1, or give several terms after it.
Typed PnmlNetBuilder::multiple(Element element, std::size_t depth) {
  const std::vector<Element> operands = subterms(element, 1, any_count);
  if (name_of(operands.front()) != "numberconstant") return sum(element, operands, depth);
  const std::optional<Integer> factor = Integer::parse(operands.front().attribute("value").value());
  if (!factor || *factor < 0) file_.fail(operands.front(), "expected a natural number as the value");
  if (operands.size() == 1) file_.fail(element, tag_of(element) + " has a number, but no term");
  Typed total = sum(element, std::span(operands).subspan(1), depth);
  if (*factor != 1) total.tokens = product(plain_tokens(*factor), total.tokens);
  return total;
}

Typed PnmlNetBuilder::neighbour(Element element, std::size_t depth) {
  Typed typed = term(subterms(element, 1, 1).front(), depth + 1);
  if (single_token(typed, element).size() != 1) file_.fail(element, tag_of(element) + " needs a single colour");
  net_.ordered_classes.insert(typed.sort.front());
  Component& colour = typed.tokens.summands.front().tuple.front();
  colour.offset = (colour.offset + (name_of(element) == "successor" ? 1 : colour.class_size - 1)) % colour.class_size;
  return typed;
}

Typed PnmlNetBuilder::range_constant(Element element) {
  const TypeRef range = declarations_.sort(file_.required_child(element, "finiteintrange")).front();
  const std::optional<Integer> value = Integer::parse(element.attribute("value").value());
  if (!value || *value < range->first || *value > range->last) file_.fail(element, "this value is not in its range");
  return constant_term(range, static_cast<Colour>((*value - range->first).to_int64().value_or(0)));
}

std::vector<Component> PnmlNetBuilder::single_token(const Typed& typed, Element element) const {
  const std::vector<Summand>& summands = typed.tokens.summands;
  if (typed.tokens.length() != 1 || summands.empty() || summands.front().count != 1 ||
      std::ranges::count(summands.front().tuple, Component::Kind::All, &Component::kind) > 0) {
    file_.fail(element, tag_of(element) + " is not supported on multisets");
  }
  return summands.front().tuple;
}

Guard PnmlNetBuilder::guard(Element element, std::size_t depth) {
  budget_.spend();
  file_.check_depth(element, depth);
  const std::string_view kind = name_of(element);
  if (std::ranges::count(relations, kind, &Relation::element) > 0) return comparison(element, depth);
  if (kind == "not") return negated(guard(subterms(element, 1, 1).front(), depth + 1));
  if (kind == "and" || kind == "or" || kind == "imply") {
    // A disjunction fails if all its operands do, and an implication if its premise holds and its conclusion fails.
    Guard all;
    for (const Element operand : kind == "imply" ? subterms(element, 2, 2) : subterms(element, 1, any_count)) {
      const bool is_kept = kind == "and" || (kind == "imply" && all.operands.empty());
      all.operands.push_back(is_kept ? guard(operand, depth + 1) : negated(guard(operand, depth + 1)));
    }
    if (kind == "and") return all;
    return negated(std::move(all));
  }
  const Typed typed = term(element, depth);
  if (typed.sort != Sort{FiniteType::boolean()}) file_.fail(element, "expected a condition");
  return {Guard::Kind::Equal, {}, single_token(typed, element).front(), {Component::Kind::Constant, 2, 1}};
}

Guard PnmlNetBuilder::comparison(Element element, std::size_t depth) {
  const Relation& relation = *std::ranges::find(relations, name_of(element), &Relation::element);
  const std::vector<Element> operands = subterms(element, 2, 2);
  const Typed one = term(operands[relation.is_swapped ? 1 : 0], depth + 1);
  const Typed other = term(operands[relation.is_swapped ? 0 : 1], depth + 1);
  if (one.sort != other.sort) file_.fail(element, "the subterms of " + tag_of(element) + " have different sorts");
  if (relation.kind == Guard::Kind::Less) {
    if (one.sort.size() != 1) file_.fail(element, "tuples have no order");
    net_.ordered_classes.insert(one.sort.front());
  }
  const std::vector<Component> left = single_token(one, element);
  const std::vector<Component> right = single_token(other, element);
  Guard all;
  for (std::size_t i = 0; i < left.size(); ++i) all.operands.push_back({relation.kind, {}, left[i], right[i]});
  if (relation.is_negated) return negated(std::move(all));
  return all;
}

}  // namespace flatacc::inline io::coloured
