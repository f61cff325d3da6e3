#include <fmt/format.h>

#include "formats/readers.hpp"
#include "formats/translator.hpp"
#include "grammar/spec.hpp"

namespace flatacc {
namespace {

Transition read_rule(const Syntax& rule, const Source& source, Translator& translator,
                     std::vector<std::string>& warnings) {
  Transition transition;
  transition.guard = translator.condition(rule.children.front()).elsewhere;
  for (const Syntax& update : std::span(rule.children).subspan(1)) {
    const Syntax& name = update.children.front();
    const Var variable = translator.variable(name);
    const bool is_first = transition.updates.insert_or_assign(variable, translator.term(update.children.back())).second;
    if (!is_first && warnings.size() < max_warnings) {
      warnings.push_back(source.warning(name.offset, cited(name.text) + " is assigned twice; the last value counts"));
    }
  }
  std::erase_if(transition.updates, [](const auto& update) { return update.second == Term::variable(update.first); });
  return transition;
}

}  // namespace

Document read_spec(const Source& source, const LoadOptions& /*options*/, const Budget& budget) {
  const Syntax file = grammar::parse_spec(source, budget);
  Document document;
  Model& model = document.model;

  NameTable variables(source, "variable");
  for (const Syntax& name : file.clause("vars")->children) {
    variables.declare(name.text, name.offset);
    model.variables.push_back({name.text, VariableKind::Counter});
  }

  Translator translator(source, document, budget);
  NameTable rules(source, "rule");
  for (const Syntax& rule : file.clause("rules")->children) {
    const std::string name = fmt::format("t{}", model.transitions.size());
    rules.declare(name, rule.offset);
    model.transitions.push_back(read_rule(rule, source, translator, document.warnings));
    model.transitions.back().name = name;
  }
  model.initial = {translator.condition(file.clause("init")->children.front()).elsewhere};
  document.properties.push_back(
      {"target", Property::Kind::Never, translator.property(file.clause("target")->children.front()), {}});
  return document;
}

}  // namespace flatacc
