#include "formats/horn_writer.hpp"

#include <fmt/format.h>

#include "formats/smt_names.hpp"
#include "model/semantics.hpp"
#include "presburger/smtlib.hpp"

namespace flatacc {
namespace {

class HornWriter {
 public:
  explicit HornWriter(const Model& model) : model_(model), symbols_(smt_names(model).symbols) {}

  std::string write(const std::vector<Property>& properties) {
    text_ = "; Horn clauses: sat means that every safety property holds.\n(set-logic HORN)\n";
    std::string sorts;
    for (Var x = 0; x < model_.dimension(); ++x) sorts += x == 0 ? "Int" : " Int";
    for (Location location = 0; location < model_.locations.size(); ++location) {
      text_ += fmt::format("(declare-fun $at{} ({}) Bool)\n", location, sorts);
    }
    for (Location location = 0; location < model_.locations.size(); ++location) {
      if (model_.initial[location].is_false()) continue;
      add_clause(to_smtlib(domain(model_) && model_.initial[location], symbols_), reached(location, {}), {});
    }
    for (const Transition& transition : model_.transitions) add_transition(transition);
    for (const Property& property : properties) {
      if (property.kind == Property::Kind::Never) forbid(property.condition);
      if (property.kind == Property::Kind::Always) forbid(complement(property.condition));
    }
    return text_ + "(check-sat)\n";
  }

 private:
  /// The predicate of the location, on the primed copies of the written variables and the others as they are.
  std::string reached(Location location, const Substitution& written) const {
    std::string call = fmt::format("$at{}", location);
    for (Var x = 0; x < model_.dimension(); ++x) call += " " + symbols_[written.contains(x) ? model_.primed(x) : x];
    return model_.dimension() == 0 ? call : "(" + call + ")";
  }

  std::string reached_with(Location location, const Formula& condition) const {
    return fmt::format("(and {} {})", reached(location, {}), to_smtlib(condition, symbols_));
  }

  void add_clause(const std::string& body, const std::string& head, const Substitution& written) {
    std::string bound;
    for (Var x = 0; x < model_.dimension(); ++x) bound += fmt::format("({} Int)", symbols_[x]);
    for (const auto& [x, value] : written) bound += fmt::format("({} Int)", symbols_[model_.primed(x)]);
    const std::string clause = fmt::format("(=> {} {})", body, head);
    text_ += bound.empty() ? fmt::format("(assert {})\n", clause)
                           : fmt::format("(assert (forall ({})\n  {}))\n", bound, clause);
  }

  void add_transition(const Transition& transition) {
    std::vector<Formula> parts = {step_condition(model_, transition)};
    const Substitution effect = step_effect(model_, transition);
    for (const auto& [x, value] : effect) parts.push_back(equal(Term::variable(model_.primed(x)), value));
    add_clause(reached_with(transition.from, all_of(std::move(parts))), reached(transition.to, effect), effect);
  }

  void forbid(const StateSet& set) {
    for (Location location = 0; location < set.size(); ++location) {
      if (!set[location].is_false()) add_clause(reached_with(location, set[location]), "false", {});
    }
  }

  const Model& model_;
  std::vector<std::string> symbols_;
  std::string text_;
};

}  // namespace

std::string write_horn_clauses(const Document& document) {
  return HornWriter(document.model).write(document.properties);
}

}  // namespace flatacc
