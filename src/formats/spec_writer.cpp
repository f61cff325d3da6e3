#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/ca_names.hpp"
#include "formats/comments.hpp"
#include "formats/fresh_names.hpp"
#include "formats/net_form.hpp"
#include "formats/writers.hpp"
#include "grammar/source.hpp"
#include "grammar/syntax.hpp"

namespace flatacc {
namespace {

class SpecWriter {
 public:
  SpecWriter(const Document& document, const Budget& budget) : net_(in_net_form(document, "spec")), budget_(budget) {
    FreshNames fresh;
    fresh.claim_all({"vars", "rules", "init", "target", "invariants", "true", "in"});
    for (const Variable& variable : net_.model.variables) {
      const std::string word = word_characters(variable.name);
      names_.push_back(word.empty() || is_digit(word.front()) ? "v" + word : word);
    }
    names_ = fresh.claim_all(std::move(names_));
    if (names_.empty()) refuse_to_write("spec", "a model with no counter");
  }

  std::string write() const {
    std::string text;
    for (Var x = 0; x < names_.size(); ++x) {
      const std::string& name = net_.model.variables[x].name;
      if (name != names_[x]) text += commented("#", fmt::format("{} stands for {}", names_[x], ca_name(name)));
    }
    text += fmt::format("vars\n  {}\n\nrules\n", fmt::join(names_, " "));
    for (const Transition& transition : net_.model.transitions) text += rules(transition);
    return fmt::format("{}\ninit\n  {}\n\ntarget\n{}", text, initial_set(), target());
  }

 private:
  std::string conjunction(const TokenRanges& ranges) const {
    std::vector<std::string> atoms;
    for (const auto& [x, range] : ranges) {
      atoms.push_back(!range.upper ? fmt::format("{} >= {}", names_[x], range.lower)
                      : range.upper == range.lower
                          ? fmt::format("{} = {}", names_[x], range.lower)
                          : fmt::format("{} in [{}, {}]", names_[x], range.lower, *range.upper));
    }
    return atoms.empty() ? names_.front() + " >= 0" : fmt::to_string(fmt::join(atoms, ", "));
  }

  std::string update(const Transition& transition, Var x, const Term& value) const {
    std::vector<std::string> summands;
    for (const auto& [variable, coefficient] : value.monomials()) {
      if (coefficient == 1) summands.push_back(names_[variable]);
    }
    if (!value.is_linear() || summands.size() != value.monomials().size()) {
      refuse_to_write("spec", fmt::format("the update of {} in {}, which is not a sum of counters and a constant",
                                          cited(net_.model.variables[x].name), cited(transition.name)));
    }
    const Integer& constant = value.constant();
    if (summands.empty() || constant > 0) summands.push_back(constant.to_string());
    return fmt::format("{}' = {}{}", names_[x], fmt::join(summands, " + "),
                       constant < 0 ? fmt::format(" - {}", -constant) : "");
  }

  /// One for each case of the guard.
  std::string rules(const Transition& transition) const {
    std::vector<std::string> updates;
    for (const auto& [x, value] : transition.updates) updates.push_back(update(transition, x, value));
    // The format itself disables a rule that would make a counter negative, but mist needs a guard to say so.
    Transition guarded = transition;
    std::erase_if(guarded.updates, [](const auto& entry) { return entry.second.monomials().size() > 1; });
    std::string text = commented("  #", transition.name);
    for (const TokenRanges& guard : enabling_ranges(net_.model, guarded, "spec", budget_)) {
      text += fmt::format("  {} -> {};\n", conjunction(guard), fmt::join(updates, ", "));
    }
    return text;
  }

  std::string initial_set() const {
    auto cases = as_ranges(net_.model.initial.front(), budget_);
    if (!cases || cases->size() != 1) {
      refuse_to_write("spec",
                      "this initial set, which is not one range for each counter; --set or --init may make it so");
    }
    for (Var x = 0; x < names_.size(); ++x) cases->front().try_emplace(x);
    return conjunction(cases->front());
  }

  std::string target() const {
    std::string text;
    bool is_empty = true;
    for (const Property& property : net_.properties) {
      const auto cases = as_ranges(property.condition.front(), budget_);
      if (!cases)
        refuse_to_write("spec", fmt::format("the property {} by bounds on single counters", cited(property.name)));
      text += commented("  #", property.name);
      for (const TokenRanges& ranges : *cases) text += fmt::format("  {}\n", conjunction(ranges));
      is_empty = is_empty && cases->empty();
    }
    return is_empty ? fmt::format("{}  # The format needs a target: this one is empty.\n  {} in [1, 0]\n", text,
                                  names_.front())
                    : text;
  }

  Document net_;
  const Budget& budget_;
  std::vector<std::string> names_;
};

}  // namespace

std::string write_spec(const Document& document, const Budget& budget) {
  return SpecWriter(document, budget).write();
}

}  // namespace flatacc
