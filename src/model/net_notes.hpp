// What the file of a Petri net says beside the net itself. No engine needs it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/document.hpp"

namespace flatacc::inline model {

struct NetNotes {
  /// The text that an editor shows for a node, if that is not its id.
  struct Label {
    std::string text;
    /// No other node of its kind has this label and no node has it as its id, so it can stand for the node.
    bool is_unique = false;
  };
  /// The variables of one coloured place: one for each colour that it can hold.
  struct ColouredPlace {
    std::string name;
    Var first = 0;
    Var count = 0;
    /// Its tokens in terms of the local states, if it has no variable of its own because their colours are counted.
    Term owned;

    Term tokens() const;
  };
  /// A coloured net that is too large to unfold. The model then has only some of its bindings, so each run of the model
  /// is one of the net, but the net has others too. What is left out has stand-ins, which are variables that stay at 0:
  /// the last one of each coloured place for its other colours, and from `first_stand_in` on, one for each transition.
  /// That one stands for the number of its other bindings that are enabled.
  struct Partial {
    std::string reason;
    Var first_stand_in = 0;
    /// The net without its colours, if each arc always moves the same number of tokens.
    std::optional<Model> skeleton;
  };

  /// By id.
  std::map<std::string, Label> place_labels, transition_labels;
  /// Where a workflow should end.
  std::vector<Point> final_markings;
  /// Empty unless the net is coloured. Its transitions are then families, with a member for each binding.
  std::vector<ColouredPlace> coloured_places;
  std::optional<Partial> partial;
  /// The range of the variables that count colours by the tokens that they hold, if the size of a class is a parameter.
  std::pair<Var, Var> local_states;

  bool counts_colours() const { return local_states.first != local_states.second; }
};

/// Empty ones, for a document that has none.
const NetNotes& notes_of(const Document& document);

/// The name with the label in place of the id, if that label is unique.
std::string shown_place(const NetNotes& notes, const std::string& name);
std::string shown_transition(const NetNotes& notes, const std::string& name);
/// The document as text and pages show it, with unique labels for ids. Nothing if it has no such label.
std::optional<Document> with_labels(const Document& document);
/// For a coloured net: the model in which all bindings of a transition bear its name, and so count as one.
std::optional<Model> with_bindings_as_copies(const Document& document);

}  // namespace flatacc::inline model
