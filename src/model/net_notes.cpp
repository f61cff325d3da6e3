#include "model/net_notes.hpp"

#include <algorithm>

#include "model/provenance.hpp"

namespace flatacc::inline model {
namespace {

using NodeLabels = std::map<std::string, NetNotes::Label>;

/// In a coloured net the id ends where the colours begin.
std::string relabelled(const NetNotes& notes, const NodeLabels& labels, const std::string& name) {
  const std::size_t length =
      notes.coloured_places.empty() ? name.size() : std::min(name.find_first_of("[("), name.size());
  const auto found = labels.find(name.substr(0, length));
  return found != labels.end() && found->second.is_unique ? found->second.text + name.substr(length) : name;
}

bool has_unique_label(const NodeLabels& labels) {
  return std::ranges::any_of(labels, [](const auto& entry) { return entry.second.is_unique; });
}

}  // namespace

Term NetNotes::ColouredPlace::tokens() const {
  if (count == 0) return owned;
  std::vector<Monomial> colours;
  colours.reserve(count);
  for (Var x = first; x < first + count; ++x) colours.push_back({x, 1});
  return {std::move(colours), 0};
}

const NetNotes& notes_of(const Document& document) {
  static const NetNotes none;
  return document.net_notes ? *document.net_notes : none;
}

std::string shown_place(const NetNotes& notes, const std::string& name) {
  return relabelled(notes, notes.place_labels, name);
}

std::string shown_transition(const NetNotes& notes, const std::string& name) {
  return relabelled(notes, notes.transition_labels, name);
}

std::optional<Document> with_labels(const Document& document) {
  const NetNotes& notes = notes_of(document);
  if (!has_unique_label(notes.place_labels) && !has_unique_label(notes.transition_labels)) return std::nullopt;
  Document shown = document;
  for (Variable& variable : shown.model.variables) {
    variable.name = shown_place(notes, variable.name);
    if (!variable.declaration) continue;
    Declaration declaration = *variable.declaration;
    declaration.name = shown_place(notes, declaration.name);
    variable.declaration = std::make_shared<const Declaration>(std::move(declaration));
  }
  for (Transition& transition : shown.model.transitions) transition.name = shown_transition(notes, transition.name);
  return shown;
}

std::optional<Model> with_bindings_as_copies(const Document& document) {
  if (notes_of(document).coloured_places.empty()) return std::nullopt;
  Model model = document.model;
  for (Transition& transition : model.transitions) {
    transition.name.resize(std::min(transition.name.find('('), transition.name.size()));
  }
  return model;
}

}  // namespace flatacc::inline model
