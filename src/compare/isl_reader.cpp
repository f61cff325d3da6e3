#include <fmt/format.h>

#include <algorithm>

#include "compare/set_comments.hpp"
#include "compare/set_readers.hpp"
#include "presburger/isl_notation.hpp"

namespace flatacc {
namespace {

/// isl's parser recurses with no limit of its own.
void require_shallow_brackets(const Source& source) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < source.text().size(); ++at) {
    const char c = source.text()[at];
    if (c == '(' || c == '[') ++depth;
    if ((c == ')' || c == ']') && depth > 0) --depth;
    if (depth > max_nesting) source.fail(at, fmt::format("nested more than {} deep", max_nesting));
  }
}

}  // namespace

SavedSet read_isl_set(const Source& source, const Budget& budget) {
  require_known_version(source, "isl");
  if (comment_after(source, "flatacc isl") && !comment_after(source, "post*")) source.fail(0, "there is no post*");
  require_shallow_brackets(source);
  std::string text(source.text());
  std::ranges::replace(text, '\r', '\n');  // isl ends a comment only at a line feed
  const auto parts = isl::read_union_set(text, budget);
  if (!parts) source.fail(0, "isl cannot read this as a set");
  SavedSet saved;
  for (const auto& [tuple, variables, formula] : *parts) {
    if (saved.formulas.empty()) {
      for (const std::string& name : variables) saved.variables.push_back(original_name(source, name));
    }
    if (variables.size() != saved.variables.size()) source.fail(0, "the tuples of the set differ in length");
    saved.locations.push_back(original_name(source, tuple));
    saved.formulas.push_back(formula);
  }
  return saved;
}

}  // namespace flatacc
