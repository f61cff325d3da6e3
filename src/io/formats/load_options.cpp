#include "io/formats/load_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "base/errors.hpp"
#include "grammar/ca.hpp"
#include "io/formats/emptiness.hpp"
#include "io/language/translator.hpp"
#include "logic/quantifiers.hpp"
#include "model/last_step.hpp"
#include "model/net_notes.hpp"

namespace flatacc::inline io {
namespace {

std::optional<Var> find_variable(const Model& model, const std::string& name) {
  const auto found = std::ranges::find(model.variables, name, &Variable::name);
  if (found == model.variables.end()) return std::nullopt;
  return static_cast<Var>(found - model.variables.begin());
}

void add_parameter(Document& document, const std::string& name) {
  Model& model = document.model;
  if (name.empty()) throw InputError("--parameter: error: the name is empty");
  const auto existing = find_variable(model, name);
  if (existing && model.variables[*existing].kind == VariableKind::Parameter) return;
  if (existing || document.constants.contains(name)) {
    throw InputError(fmt::format("--parameter: error: the model already has a {} named {}",
                                 existing ? "variable" : "constant", cited(name)));
  }
  append_variable(model, {name, VariableKind::Parameter});
}

void restate_initial_values(Document& document, const std::vector<std::string>& formulas, const Budget& budget) {
  Model& model = document.model;
  Mentions mentions;
  StateSet restated = everywhere(model, Formula::constant(true));
  for (const std::string& text : formulas) {
    const Source source("--init", text);
    Translator translator(source, document, budget);
    restated = intersection(restated, translator.initial_set(grammar::parse_ca_formula(source, budget), mentions));
    std::ranges::copy(translator.hazards().warnings(), std::back_inserter(document.warnings));
  }

  std::vector<Var> forgotten;
  std::vector<Formula> bounds;
  for (const Var variable : mentions.variables) {
    if (model.variables[variable].kind == VariableKind::Parameter) continue;
    if (const auto [first, end] = notes_of(document).local_states; first <= variable && variable < end) {
      throw InputError("--init: error: it cannot restate a place whose colours a parameter counts");
    }
    forgotten.push_back(variable);
    if (model.variables[variable].is_natural()) bounds.push_back(at_least(Term::variable(variable), 0));
  }
  const Formula in_domain = all_of(std::move(bounds));
  StateSet kept;
  for (const Formula& old : model.initial) {
    kept.push_back(old.is_false() ? old : exists(forgotten, old && in_domain, budget));
  }
  if (mentions.location) kept = everywhere(model, any_of(kept));
  model.initial = within_types(model, intersection(restated, kept));
}

[[noreturn]] void refuse_setting(const Document& document, const std::string& name) {
  if (find_variable(document.model, name)) {
    throw InputError(fmt::format(
        "--set: error: {} is not a parameter or a constant; give its initial value with --init", cited(name)));
  }
  std::vector<std::string> settable;
  for (const auto& constant : document.constants) settable.push_back(constant.first);
  for (const Variable& variable : document.model.variables) {
    if (variable.kind == VariableKind::Parameter) settable.push_back(variable.name);
  }
  throw InputError(fmt::format("--set: error: the model has no parameter or constant named {}{}", cited(name),
                               suggestion(name, settable)));
}

void fix_parameter(Document& document, const std::string& name, const Integer& value) {
  Model& model = document.model;
  const auto variable = find_variable(model, name);
  if (!variable || model.variables[*variable].kind != VariableKind::Parameter) refuse_setting(document, name);
  model.initial = intersection(model.initial, everywhere(model, equal(Term::variable(*variable), value)));
}

void report_empty_initial_set(Document& document, const std::string& name, const LoadOptions& options) {
  std::vector<std::string_view> causes;
  if (!options.initial_values.empty()) causes.emplace_back("--init");
  if (!options.settings.empty()) causes.emplace_back("--set");
  if (options.domain) causes.emplace_back("--domain");
  if (!causes.empty()) {
    throw InputError(
        fmt::format("{}: error: no initial configuration is left after {}", name, fmt::join(causes, " and ")));
  }
  document.warnings.push_back(name + ": warning: the model has no initial configuration");
}

}  // namespace

void apply_domain(Model& model, std::optional<Domain> domain) {
  if (!domain) return;
  for (Variable& variable : model.variables) {
    if (variable.kind == VariableKind::Parameter || finite_type(variable) != nullptr) continue;
    variable.kind = domain == Domain::Naturals ? VariableKind::Counter : VariableKind::Integer;
  }
}

void apply_options(Document& document, const std::string& name, const LoadOptions& options, const Budget& budget) {
  apply_domain(document.model, options.domain);
  for (const std::string& parameter : options.parameters) add_parameter(document, parameter);
  if (!options.initial_values.empty()) restate_initial_values(document, options.initial_values, budget);
  for (const auto& [setting, value] : options.settings) {
    if (!document.constants.contains(setting)) fix_parameter(document, setting, value);
  }
  if (is_shown_empty(document.model, document.model.initial, budget)) report_empty_initial_set(document, name, options);
}

}  // namespace flatacc::inline io
