#include "io/coloured/pnml_sorts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grammar/syntax.hpp"
#include "io/language/name_table.hpp"

namespace flatacc::inline io::coloured {
namespace {

constexpr std::int64_t largest_class = std::int64_t{1} << 30;
constexpr std::size_t longest_tuple = 64;

bool is_word(const std::string& text) {
  return !text.empty() && starts_word(text.front()) && std::ranges::all_of(text, continues_word);
}

/// The first of the names, if they count upwards from it.
std::optional<Integer> first_of_numbers(const std::vector<std::string>& names) {
  std::optional<Integer> first = Integer::parse(names.front());
  for (std::size_t i = 0; first && i < names.size(); ++i) {
    if (names[i] != (*first + i).to_string()) return std::nullopt;
  }
  return first;
}

}  // namespace

Typed constant_term(const TypeRef& colour_class, Colour colour) {
  const Component constant{Component::Kind::Constant, size_of(*colour_class), colour};
  return {{colour_class}, {.summands = {Summand{1, {constant}}}}};
}

Element only_element(const XmlFile& file, Element parent) {
  const std::vector<Element> elements = elements_in(parent);
  if (elements.size() != 1) {
    file.fail(parent, fmt::format("{} takes 1 element, but has {}", tag_of(parent), elements.size()));
  }
  return elements.front();
}

Declarations::Declarations(const XmlFile& file, std::span<const Element> labels, std::vector<std::string> place_names,
                           ColouredNet& net)
    : file_(file), net_(net) {
  names_.claim_all(std::move(place_names));
  names_.claim("bool");
  std::vector<Element> declarations;
  for (const Element label : labels) {
    const Element list = file.required_child(file.required_child(label, "structure"), "declarations");
    std::ranges::copy(elements_in(list), std::back_inserter(declarations));
  }
  for (const Element declaration : declarations) declare(declaration);
  for (const Element declaration : declarations) {
    if (name_of(declaration) == "namedsort") named_sort(declaration, 0);
  }
  for (const Element declaration : declarations) {
    if (name_of(declaration) != "variabledecl") continue;
    Typed term{sort(only_element(file, declaration)), {.summands = {Summand{}}}};
    for (const TypeRef& colour_class : term.sort) {
      const auto number = static_cast<std::uint32_t>(net.variables.size());
      term.tokens.summands.front().tuple.push_back({Component::Kind::Variable, size_of(*colour_class), 0, number});
      net.variables.push_back(colour_class);
    }
    variables_.emplace(declaration, std::move(term));
  }
}

void Declarations::declare(Element declaration) {
  const auto note = [&](Element element) {
    const std::string id = file_.decoded_name(element, element.attribute("id").value());
    if (id.empty()) file_.fail(element, tag_of(element) + " has no id");
    if (!by_id_.emplace(id, element).second) file_.fail(element, fmt::format("the id {} is used twice", cited(id)));
  };
  const std::string_view kind = name_of(declaration);
  if (kind != "namedsort" && kind != "variabledecl" && kind != "partition") {
    file_.fail(declaration, tag_of(declaration) + " is not supported in a symmetric net");
  }
  note(declaration);
  for (const Element part : elements_in(kind == "partition" ? declaration : only_element(file_, declaration))) {
    if (name_of(part) == "feconstant" || name_of(part) == "partitionelement") note(part);
  }
}

Element Declarations::find(Element use, const char* attribute) const {
  const std::string id = use.attribute(attribute).value();
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) file_.fail(use, fmt::format("nothing is declared with the id {}", cited(id)));
  return found->second;
}

const Sort& Declarations::named_sort(Element declaration, std::size_t depth) {
  if (const auto known = sorts_.find(declaration); known != sorts_.end()) return known->second;
  Sort read = sort(only_element(file_, declaration), depth + 1);
  return sorts_.emplace(declaration, std::move(read)).first->second;
}

Sort Declarations::sort(Element element, std::size_t depth) {
  file_.check_depth(element, depth);
  const std::string_view kind = name_of(element);
  if (kind == "dot") return {};
  if (kind == "bool") return {FiniteType::boolean()};
  if (kind == "finiteintrange") return {range(element)};
  if (kind == "cyclicenumeration" || kind == "finiteenumeration") return {enumeration(element)};
  if (kind == "usersort") {
    const Element declaration = find(element, "declaration");
    if (name_of(declaration) == "namedsort") return named_sort(declaration, depth);
    file_.fail(element, tag_of(declaration) + " is not supported as a sort");
  }
  if (kind != "productsort") file_.fail(element, fmt::format("the sort {} is not supported", tag_of(element)));
  Sort flat;
  for (const Element factor : elements_in(element)) {
    std::ranges::copy(sort(factor, depth + 1), std::back_inserter(flat));
    if (flat.size() > longest_tuple || size_of(flat) > largest_sort) {
      file_.fail(element, fmt::format("a sort may have {} factors and 2^62 values, which is the limit", longest_tuple));
    }
  }
  return flat;
}

std::string Declarations::claim_name(Element sort) {
  const std::string name = sort.parent().attribute("name").value();
  return names_.claim(is_word(name) ? name : word_characters(sort.parent().attribute("id").value()));
}

/// Its colours go by their names if those are numbers in a row or different words, and else by their ids.
TypeRef Declarations::enumeration(Element element) {
  if (name_of(element.parent()) != "namedsort") file_.fail(element, "an enumeration needs a <namedsort> of its own");
  const std::vector<Element> constants = elements_in(element);
  if (constants.empty() || constants.size() > max_names) {
    file_.fail(element, fmt::format("an enumeration needs from 1 to {} constants", max_names));
  }
  std::vector<std::string> names;
  std::vector<std::string> ids;
  for (const Element constant : constants) {
    if (name_of(constant) != "feconstant") file_.fail(constant, "expected <feconstant>, but found " + tag_of(constant));
    names.emplace_back(constant.attribute("name").value());
    ids.push_back(word_characters(constant.attribute("id").value()));
  }
  TypeRef type;
  if (const std::optional<Integer> first = first_of_numbers(names)) {
    type = std::make_shared<const FiniteType>(FiniteType{claim_name(element), *first, *first + (names.size() - 1)});
  } else {
    const bool has_names =
        std::ranges::all_of(names, is_word) && std::set(names.begin(), names.end()).size() == ids.size();
    type = FiniteType::enumeration(claim_name(element), has_names ? names : FreshNames().claim_all(ids));
    for (const std::string& name : type->value_names) net_.names.enumerations.emplace(name, type);
  }
  net_.names.types.emplace(type->name, type);
  for (Colour colour = 0; colour < constants.size(); ++colour) {
    constants_.emplace(constants[colour], constant_term(type, colour));
  }
  return type;
}

/// A constant spells out its range, so ranges with the same ends are one class.
TypeRef Declarations::range(Element element) {
  const std::optional<Integer> first = Integer::parse(element.attribute("start").value());
  const std::optional<Integer> last = Integer::parse(element.attribute("end").value());
  if (!first || !last || *last < *first || *last - *first >= largest_class) {
    file_.fail(element, "a range needs integers for its start and end, and from 1 to 2^30 values");
  }
  const std::string name = name_of(element.parent()) == "namedsort" ? claim_name(element) : "";
  TypeRef& type = ranges_[{*first, *last}];
  if (!type) type = std::make_shared<const FiniteType>(FiniteType{name, *first, *last});
  if (!name.empty()) net_.names.types.emplace(name, type);
  return type;
}

Typed Declarations::named_colours(Element use) {
  const Element declaration = find(use, "declaration");
  if (const auto known = constants_.find(declaration); known != constants_.end()) return known->second;
  if (name_of(declaration) != "partitionelement") file_.fail(use, tag_of(declaration) + " is not a colour");
  Typed all{sort(elements_in(declaration.parent()).front())};
  for (const Element member : elements_in(declaration)) {
    const auto constant = constants_.find(find(member, "declaration"));
    if (constant == constants_.end() || constant->second.sort != all.sort) {
      file_.fail(member, "expected a constant of the partition's sort");
    }
    all.tokens.add(constant->second.tokens);
  }
  return constants_.emplace(declaration, std::move(all)).first->second;
}

Typed Declarations::variable(Element use) const {
  const auto found = variables_.find(find(use, "refvariable"));
  if (found == variables_.end()) file_.fail(use, "this does not refer to a variable");
  return found->second;
}

}  // namespace flatacc::inline io::coloured
