#include "suite/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/ca_names.hpp"
#include "formats/ca_text.hpp"
#include "formats/load.hpp"
#include "formats/written_form.hpp"
#include "grammar/source.hpp"
#include "report/wording.hpp"
#include "runtime/errors.hpp"
#include "simplify/simplify.hpp"

namespace flatacc::suite {
namespace {

using Expected = Expectations::Verdict;

const char* name_of(Expected verdict) {
  return verdict == Expected::Holds ? "holds" : verdict == Expected::Violated ? "violated" : "unknown";
}

void judge_verdict(const Model& model, const PropertyResult& property, Expected expected, CaseResult& judged) {
  const Expected found = property.verdict == Verdict::Holds      ? Expected::Holds
                         : property.verdict == Verdict::Violated ? Expected::Violated
                                                                 : Expected::Unknown;
  if (found == expected) return;
  std::string lines = verdict_lines(model, {.properties = {property}});
  lines.insert(lines.find('\n'), fmt::format("; expected: {}", name_of(expected)));
  lines.pop_back();
  judged.note(found == Expected::Unknown ? Outcome::Unknown : Outcome::Failed, std::move(lines));
}

void note_missing(const std::string& name, const Result& result, CaseResult& judged) {
  const Outcome outcome = open_questions(result).empty() ? Outcome::Failed : Outcome::Unknown;
  judged.note(outcome, fmt::format("the baseline has {}, and this run has not", name));
}

bool agrees(const Document& document, const Result& result, const Baseline& old, const Budget& budget) {
  CaseResult trial;
  try {
    judge_by_baseline(document, result, old, "", trial, budget);
  } catch (const InputError&) {
    return false;  // it speaks of names that the model no longer has
  }
  return trial.outcome == Outcome::Passed;
}

}  // namespace

void judge_answers(const Model& model, const Result& result, const Expectations& expected, CaseResult& judged) {
  std::vector<std::string> names;
  for (const PropertyResult& property : result.properties) {
    names.push_back(property.name);
    const auto stated = expected.verdicts.find(property.name);
    judge_verdict(model, property, stated == expected.verdicts.end() ? Expected::Holds : stated->second, judged);
  }
  for (const auto& [name, verdict] : expected.verdicts) {
    if (std::ranges::find(names, name) != names.end()) continue;
    judged.note(Outcome::Error, fmt::format("a verdict is expected of {}, but there is no such property{}", cited(name),
                                            suggestion(name, names)));
  }
  for (const NamedSet& set : named_sets(result)) {
    if (set.result.best.precision == Precision::Exact) continue;
    judged.note(Outcome::Unknown, fmt::format("{}: not exact ({})", set.name, set.result.reason));
  }
  for (const std::string& question : result.unanswered) judged.note(Outcome::Unknown, question + ": unknown");
}

void judge_set(const Model& model, const char* name, const SetResult& found, const StateSet& expected,
               const char* other, CaseResult& judged, const Budget& budget) {
  Prover prover;
  const auto seek = [&](const StateSet& inside, const StateSet& outside, const char* verb, const char* contrast) {
    if (const auto point = find_member(model, intersection(inside, complement(outside)), prover, budget)) {
      judged.note(Outcome::Failed, fmt::format("{} {} a configuration that {} {}:\n  {}", name, verb, other, contrast,
                                               ca_text(model, *point)));
    }
  };
  for (const std::optional<Approximation>& bound : {std::optional(found.best), found.other}) {
    if (bound && bound->precision != Precision::Over) seek(bound->set, expected, "has", "lacks");
    if (bound && bound->precision != Precision::Under) seek(expected, bound->set, "lacks", "has");
  }
}

void judge_by_baseline(const Document& document, const Result& result, const Baseline& baseline,
                       const std::string& path, CaseResult& judged, const Budget& budget) {
  const std::vector<NamedSet> sets = named_sets(result);
  for (const auto& [name, lines] : baseline.sets) {
    const auto found = std::ranges::find(sets, name, &NamedSet::name);
    if (found == sets.end()) {
      note_missing(name, result, judged);
      continue;
    }
    const StateSet recorded =
        read_condition(document, fmt::to_string(fmt::join(lines, "\n")), fmt::format("{} of {}", name, path), budget);
    judge_set(document.model, found->name, found->result, recorded, "the baseline", judged, budget);
  }
  const std::map<std::string, std::string> values = exact_values(document.model, result);
  for (const auto& [name, recorded] : baseline.values) {
    const auto found = values.find(name);
    if (found == values.end()) {
      note_missing(name, result, judged);
    } else if (found->second != recorded) {
      judged.note(Outcome::Failed, fmt::format("{}: {}; the baseline has: {}", name, found->second, recorded));
    }
  }
}

void update_baseline(const Document& document, const Result& result, const Baseline& old, const std::string& path,
                     CaseResult& judged, const Budget& budget) {
  Baseline fresh{{}, exact_values(document.model, result)};
  for (const NamedSet& named : named_sets(result)) {
    if (named.result.best.precision != Precision::Exact) continue;
    const StateSet set = simplified(document.model, named.result.best.set, budget);
    if (written_size(set) <= largest_written_size) {
      fresh.sets.emplace(named.name, ca_lines(document.model, set));
    } else {
      judged.note(Outcome::Unknown, fmt::format("{} is too large to be recorded", named.name));
    }
  }
  const bool has_same_entries = fresh.sets.size() == old.sets.size() && fresh.values.size() == old.values.size();
  if (has_same_entries && agrees(document, result, old, budget)) return;
  save_baseline(path, fresh);
  judged.note(Outcome::Passed, fmt::format("{} {}", old.is_empty() ? "recorded" : "updated", path));
}

}  // namespace flatacc::suite
