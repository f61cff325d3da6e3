#include "questions/query.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/errors.hpp"
#include "grammar/source.hpp"
#include "io/formats/load.hpp"
#include "io/formats/readers.hpp"
#include "io/nets/property_file.hpp"
#include "model/net_notes.hpp"
#include "model/semantics.hpp"

namespace flatacc::inline questions {
namespace {

/// `served` also names each `served(i)`.
bool is_named(const Property& property, const std::string& name) {
  return property.name == name || property.name.starts_with(name + '(');
}

void keep_chosen(std::vector<Property>& properties, std::span<const std::string> chosen) {
  if (chosen.empty()) return;
  std::erase_if(properties, [&](const Property& property) {
    return std::ranges::none_of(chosen, [&](const std::string& name) { return is_named(property, name); });
  });
}

void require_each(std::span<const std::string> chosen, std::vector<Property> known, std::span<const Property> loaded,
                  const std::string& model) {
  known.insert(known.end(), loaded.begin(), loaded.end());
  for (const std::string& name : chosen) {
    if (std::ranges::any_of(known, [&](const Property& property) { return is_named(property, name); })) continue;
    std::vector<std::string> names;
    for (const Property& property : known) names.push_back(property.name);
    throw InputError(
        fmt::format("{}: error: --property: there is no property {}{}", model, cited(name), suggestion(name, names)));
  }
}

}  // namespace

Request make_request(const Query& query, const Document& document, const std::string& name, const Budget& budget) {
  if (document.saved_set && document.model.transitions.empty()) refuse_saved_set(name);
  Request request = query.request;
  request.strategy = !query.has_task && document.strategy;
  if (query.check && document.properties.empty()) {
    throw InputError(fmt::format("{}: error: --check needs a property, and the model has none", name));
  }
  if ((request.count || request.state_space) && notes_of(document).counts_colours()) {
    throw InputError(fmt::format(
        "{}: error: markings cannot be counted with --parameter for a colour class, which forgets who is who", name));
  }
  const bool by_default = !query.has_task && !request.strategy;
  if (query.check || by_default || !query.chosen.empty()) request.properties = document.properties;
  keep_chosen(request.properties, query.chosen);
  if (by_default && document.properties.empty()) request.post_star = true;
  if (query.pre_star) request.pre_star = read_condition(document, *query.pre_star, "--pre-star", budget);

  const auto add = [&](const std::vector<std::string>& formulas, const std::string& stem, const auto& read) {
    for (std::size_t i = 0; i < formulas.size(); ++i) {
      request.properties.push_back({stem + std::to_string(i + 1), read(formulas[i], "--" + stem)});
    }
  };
  const auto on_states = [&](StateProperty::Kind kind) {
    return [&, kind](const std::string& text, const std::string& option) {
      return StateProperty{kind, read_condition(document, text, option, budget)};
    };
  };
  add(query.never, "never", on_states(StateProperty::Kind::Never));
  add(query.always, "always", on_states(StateProperty::Kind::Always));
  add(query.reachable, "reachable", on_states(StateProperty::Kind::Reachable));
  add(query.ltl, "ltl", [&](const std::string& text, const std::string& option) {
    return LtlProperty{read_ltl(document, text, option, budget)};
  });

  add(query.ctl, "ctl",
      [&](const std::string& text, const std::string& option) { return read_ctl(document, text, option, budget); });
  std::vector<Property> loaded;
  for (const std::string& path : query.property_files) {
    std::vector<Property> of_file = load_properties(path, document, budget);
    if (of_file.empty()) throw InputError(fmt::format("{}: error: the file holds no property", path));
    std::ranges::move(of_file, std::back_inserter(loaded));
  }
  if (!query.chosen.empty()) require_each(query.chosen, document.properties, loaded, name);
  keep_chosen(loaded, query.chosen);
  std::ranges::move(loaded, std::back_inserter(request.properties));
  if (query.deadlock) request.properties.push_back(never("deadlock_free", deadlocks(document.model, budget)));
  if (query.terminates) {
    const Ltl ends{.kind = Ltl::Kind::Eventually, .operands = {{.atom = deadlocks(document.model, budget)}}};
    request.properties.push_back({"terminates", LtlProperty{ends}});
  }
  if (request.safe_parameters && request.properties.empty()) request.properties = document.properties;
  if (request.certificate && !request.post_star && !request.pre_star && !request.relation &&
      std::ranges::none_of(request.properties, &Property::as<StateProperty>) &&
      std::ranges::none_of(request.properties, &Property::as<LtlProperty>)) {
    throw InputError(
        "flatacc: error: --certificate needs --post-star, --pre-star, --relation or a safety property, or one of LTL");
  }
  // The answer to Horn clauses is a model or a derivation, and not a bare verdict.
  const bool wants_a_set = request.post_star || request.pre_star || request.relation;
  if (document.horn && !request.properties.empty() && !wants_a_set) request.certificate = true;
  return request;
}

}  // namespace flatacc::inline questions
