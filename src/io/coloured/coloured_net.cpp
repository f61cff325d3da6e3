#include "io/coloured/coloured_net.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace flatacc::inline io::coloured {
namespace {

void add_tokens(const Summand& summand, const Binding& binding, Bag& bag) {
  const std::size_t first = bag.size();
  bag.emplace_back(0, summand.count);
  for (const Component& component : summand.tuple) {
    const bool is_all = component.kind == Component::Kind::All;
    for (std::size_t i = first, end = bag.size(); i < end; ++i) {
      const Token prefix = bag[i].first * component.class_size;
      bag[i].first = prefix + (is_all ? 0 : component.value(binding));
      for (Colour colour = 1; is_all && colour < component.class_size; ++colour) {
        bag.emplace_back(prefix + colour, summand.count);
      }
    }
  }
}

/// Adds up the counts of each token, and keeps the positive ones.
Bag collected(Bag bag) {
  std::ranges::sort(bag, {}, &Bag::value_type::first);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < bag.size(); ++i) {
    if (kept > 0 && bag[kept - 1].first == bag[i].first) {
      bag[kept - 1].second += bag[i].second;
    } else {
      bag[kept++] = bag[i];
    }
  }
  bag.resize(kept);
  std::erase_if(bag, [](const auto& entry) { return entry.second.sign() <= 0; });
  return bag;
}

void note_variable(const Component& component, std::set<std::uint32_t>& variables) {
  if (component.kind == Component::Kind::Variable) variables.insert(component.variable);
}

void note_variables(const Multiset& multiset, std::set<std::uint32_t>& variables) {
  for (const Summand& summand : multiset.summands) {
    for (const Component& component : summand.tuple) note_variable(component, variables);
  }
  for (const Difference& difference : multiset.differences) {
    note_variables(difference.minuend, variables);
    note_variables(difference.subtrahend, variables);
  }
}

void note_variables(const Guard& guard, std::set<std::uint32_t>& variables) {
  note_variable(guard.left, variables);
  note_variable(guard.right, variables);
  for (const Guard& operand : guard.operands) note_variables(operand, variables);
}

}  // namespace

Colour size_of(const FiniteType& colour_class) {
  return static_cast<Colour>(colour_class.size().to_int64().value_or(0));
}

Integer size_of(const Sort& sort) {
  Integer size = 1;
  for (const TypeRef& colour_class : sort) size *= colour_class->size();
  return size;
}

Integer Summand::breadth() const {
  Integer tokens = 1;
  for (const Component& component : tuple) {
    if (component.kind == Component::Kind::All) tokens *= component.class_size;
  }
  return tokens;
}

void Multiset::add(Multiset other) {
  std::ranges::move(other.summands, std::back_inserter(summands));
  std::ranges::move(other.differences, std::back_inserter(differences));
}

std::size_t Multiset::length() const {
  std::size_t total = summands.size();
  for (const auto& [minuend, subtrahend] : differences) total += 1 + minuend.length() + subtrahend.length();
  return total;
}

Integer Multiset::breadth() const {
  Integer total;
  for (const Summand& summand : summands) total += summand.breadth();
  for (const auto& [minuend, subtrahend] : differences) total += minuend.breadth() + subtrahend.breadth();
  return total;
}

// No count is negative, so a factor may be moved inside a difference.
Multiset product(const Multiset& left, const Multiset& right) {
  Multiset result;
  for (const Summand& head : left.summands) {
    for (const Summand& tail : right.summands) {
      Summand& joined = result.summands.emplace_back(head);
      joined.count *= tail.count;
      joined.tuple.insert(joined.tuple.end(), tail.tuple.begin(), tail.tuple.end());
    }
  }
  for (const auto& [minuend, subtrahend] : right.differences) {
    const Multiset heads{.summands = left.summands};
    result.differences.push_back({product(heads, minuend), product(heads, subtrahend)});
  }
  for (const auto& [minuend, subtrahend] : left.differences) {
    result.differences.push_back({product(minuend, right), product(subtrahend, right)});
  }
  return result;
}

Bag evaluate(const Multiset& multiset, const Binding& binding) {
  Bag bag;
  for (const Summand& summand : multiset.summands) add_tokens(summand, binding, bag);
  for (const auto& [minuend, subtrahend] : multiset.differences) {
    Bag rest = evaluate(minuend, binding);
    for (const auto& [token, count] : evaluate(subtrahend, binding)) rest.emplace_back(token, -count);
    std::ranges::move(collected(std::move(rest)), std::back_inserter(bag));
  }
  return collected(std::move(bag));
}

void decode(Token token, std::span<const Colour> class_sizes, std::span<Colour> colours) {
  for (std::size_t i = class_sizes.size(); i-- > 0; token /= class_sizes[i]) {
    colours[i] = static_cast<Colour>(token % class_sizes[i]);
  }
}

Truth truth_of(const Guard& guard, const Binding& binding) {
  if (guard.kind == Guard::Kind::And) {
    Truth least = Truth::True;
    for (auto operand = guard.operands.begin(); operand != guard.operands.end() && least != Truth::False; ++operand) {
      least = std::min(least, truth_of(*operand, binding));
    }
    return least;
  }
  if (guard.kind == Guard::Kind::Not) {
    const Truth inner = truth_of(guard.operands.front(), binding);
    return inner == Truth::Open ? inner : inner == Truth::True ? Truth::False : Truth::True;
  }
  const Colour left = guard.left.value(binding);
  const Colour right = guard.right.value(binding);
  if (left == unbound || right == unbound) return Truth::Open;
  return (guard.kind == Guard::Kind::Equal ? left == right : left < right) ? Truth::True : Truth::False;
}

std::vector<std::uint32_t> ColouredNet::Event::variables() const {
  std::set<std::uint32_t> mentioned;
  note_variables(guard, mentioned);
  for (const std::vector<Arc>* arcs : {&inputs, &outputs}) {
    for (const Arc& arc : *arcs) note_variables(arc.tokens, mentioned);
  }
  return {mentioned.begin(), mentioned.end()};
}

Variable element_of(const std::string& place, const Sort& sort, Token token) {
  if (sort.empty()) return {place};
  std::vector<Colour> sizes;
  for (const TypeRef& colour_class : sort) sizes.push_back(size_of(*colour_class));
  std::vector<Colour> colours(sizes.size());
  decode(token, sizes, colours);
  Declaration declaration{.name = place};
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < colours.size(); ++i) {
    declaration.indices.push_back({sort[i], sort[i]->first + colours[i]});
    labels.push_back(sort[i]->label(declaration.indices.back().value));
  }
  return {.name = element_name(place, labels),
          .declaration = std::make_shared<const Declaration>(std::move(declaration))};
}

}  // namespace flatacc::inline io::coloured
