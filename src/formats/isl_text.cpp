// isl reads the formulas of the .ca language, once names are plain and two operators are respelt.
#include "formats/isl_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "formats/ca_names.hpp"
#include "formats/ca_text.hpp"
#include "formats/comments.hpp"
#include "formats/written_form.hpp"

namespace flatacc {
namespace {

/// isl takes these as keywords in any case.
constexpr std::array isl_keywords = {"and",    "ceil",    "ceild",    "exists", "false", "floor",
                                     "floord", "implies", "infinity", "infty",  "max",   "min",
                                     "mod",    "nan",     "not",      "or",     "rat",   "true"};

bool is_plain(std::string name) {
  if (ca_name(name) != name) return false;
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }) &&
         std::ranges::find(isl_keywords, name) == isl_keywords.end();
}

std::vector<std::string> plain_names(std::vector<std::string> names, const char* stem, std::string& notes) {
  std::set<std::string> used(names.begin(), names.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_plain(names[i])) continue;
    std::string substitute = stem + std::to_string(i);
    while (!used.insert(substitute).second) substitute += '_';
    notes += commented("#", fmt::format("{} stands for {}", substitute, ca_name(names[i])));
    names[i] = substitute;
  }
  return names;
}

std::string respelt(std::string line) {
  for (const auto& [ours, theirs] :
       {std::pair<std::string_view, const char*>(" div ", " // "), {" -> ", " implies "}}) {
    for (auto at = line.find(ours); at != std::string::npos; at = line.find(ours, at)) {
      line.replace(at, ours.size(), theirs);
    }
  }
  return line;
}

}  // namespace

std::string isl_text(const Model& model, const StateSet& set) {
  require_writable(set);
  std::string text;
  const std::vector<std::string> names = plain_names(variable_names(model), "v", text);
  const std::vector<std::string> tuples =
      set.size() == 1 ? std::vector<std::string>(1) : plain_names(model.locations, "location", text);
  Model over_integers;
  for (const std::string& name : names) over_integers.variables.push_back({name, VariableKind::Integer});

  text += "{\n";
  for (Location location = 0; location < set.size(); ++location) {
    text += fmt::format("  {}[{}] :", tuples[location], fmt::join(names, ", "));
    const Formula formula = without_domain(model, set[location]) && domain(model);
    for (const std::string& line : ca_lines(over_integers, {formula})) text += "\n    " + respelt(line);
    text += location + 1 < set.size() ? ";\n" : "\n";
  }
  return text + "}\n";
}

}  // namespace flatacc
