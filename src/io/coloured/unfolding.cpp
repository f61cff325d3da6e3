#include "io/coloured/unfolding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/trace.hpp"
#include "grammar/source.hpp"
#include "io/coloured/counting.hpp"
#include "io/coloured/support.hpp"
#include "io/nets/petri_net.hpp"

namespace flatacc::inline io::coloured {
namespace {

/// A part only serves to find runs, and they are found sooner in a small one.
constexpr std::size_t limit_per_sampled_binding = 10;
constexpr const char* stand_in_label = "...";

/// Whether the summand is within the other one under every binding.
bool is_contained(const Summand& part, const Summand& whole) {
  const auto is_covered = [](const Component& a, const Component& b) {
    return a == b || b.kind == Component::Kind::All;
  };
  return part.count <= whole.count && std::ranges::equal(part.tuple, whole.tuple, is_covered);
}

/// The number of its tokens, if that plainly is the same under every binding.
std::optional<Integer> cardinality(const Multiset& multiset) {
  Integer total;
  for (const Summand& summand : multiset.summands) total += summand.count * summand.breadth();
  for (const auto& [minuend, subtrahend] : multiset.differences) {
    const std::optional<Integer> whole = cardinality(minuend);
    if (!whole || subtrahend.length() != 1 || subtrahend.summands.empty()) return std::nullopt;
    const Summand& part = subtrahend.summands.front();
    if (std::ranges::none_of(minuend.summands, [&](const Summand& other) { return is_contained(part, other); })) {
      return std::nullopt;
    }
    total += *whole - part.count * part.breadth();
  }
  return total;
}

std::optional<Model> skeleton_of(const ColouredNet& net, const Budget& budget) {
  PetriNet skeleton;
  for (const ColouredNet::Place& place : net.places) {
    Integer& tokens = skeleton.places.emplace_back(PetriNet::Place{.name = place.name}).tokens;
    for (const auto& entry : evaluate(place.marking, {})) tokens += entry.second;
  }
  for (const ColouredNet::Event& transition : net.transitions) {
    PetriNet::Event& event = skeleton.transitions.emplace_back(PetriNet::Event{.name = transition.name});
    for (const ArcKind kind : {ArcKind::Input, ArcKind::Output}) {
      for (const auto& [place, tokens] : kind == ArcKind::Input ? transition.inputs : transition.outputs) {
        const std::optional<Integer> weight = cardinality(tokens);
        if (!weight) return std::nullopt;
        event.arcs[place].add(kind, *weight);
      }
    }
  }
  return to_model(skeleton, budget);
}

class Unfolding {
 public:
  Unfolding(const ColouredNet& net, Support support, NetNotes& notes, const Budget& budget)
      : net_(net), support_(std::move(support)), notes_(notes), budget_(budget) {}

  Model build() {
    for (std::size_t place = 0; place < net_.places.size(); ++place) add_place(place);
    if (notes_.partial) notes_.partial->first_stand_in = static_cast<Var>(plain_.places.size());
    for (std::size_t t = 0; t < net_.transitions.size(); ++t) add_transition(t);
    Model model = to_model(plain_, budget_);
    for (Var x = 0; x < declarations_.size(); ++x) model.variables[x].declaration = std::move(declarations_[x]);
    for (const TransitionId id : without_binding_) model.transitions[id].guard = Formula::constant(false);
    return model;
  }

 private:
  void add_place(std::size_t number) {
    const ColouredNet::Place& place = net_.places[number];
    std::vector<Token>& tokens = support_.tokens[number];
    if (place.sort.empty()) tokens = {0};
    const auto first = static_cast<Var>(plain_.places.size());
    for (const Token token : tokens) {
      budget_.spend();
      Variable element = element_of(place.name, place.sort, token);
      plain_.places.push_back({.name = std::move(element.name)});
      declarations_.resize(plain_.places.size());
      declarations_.back() = std::move(element.declaration);
    }
    if (notes_.partial && size_of(place.sort) != tokens.size()) {
      plain_.places.push_back({.name = element_name(place.name, {stand_in_label})});
    }
    notes_.coloured_places.push_back({place.name, first, static_cast<Var>(plain_.places.size()) - first});
    for (const auto& [token, count] : evaluate(place.marking, {})) {
      plain_.places[find(number, token).value_or(0)].tokens = count;
    }
  }

  std::optional<Var> find(std::size_t place, Token token) const {
    const std::vector<Token>& tokens = support_.tokens[place];
    const auto found = std::ranges::lower_bound(tokens, token);
    if (found == tokens.end() || *found != token) return std::nullopt;
    return notes_.coloured_places[place].first + static_cast<Var>(found - tokens.begin());
  }

  /// Returns false if an arc has a token that cannot occur.
  bool connect(PetriNet::Event& event, const std::vector<ColouredNet::Arc>& arcs, ArcKind kind,
               const Binding& binding) const {
    for (const auto& [place, tokens] : arcs) {
      for (const auto& [token, count] : evaluate(tokens, binding)) {
        budget_.spend();
        const std::optional<Var> variable = find(place, token);
        if (!variable) return false;
        event.arcs[*variable].add(kind, count);
      }
    }
    return true;
  }

  void add_transition(std::size_t number) {
    const ColouredNet::Event& transition = net_.transitions[number];
    const std::vector<std::uint32_t> variables = transition.variables();
    const std::size_t first = plain_.transitions.size();
    Binding binding(variables.empty() ? 0 : variables.back() + 1, unbound);
    for (const std::vector<Colour>& colours : support_.bindings[number]) {
      std::vector<std::string> labels;
      for (std::size_t i = 0; i < variables.size(); ++i) {
        const FiniteType& colour_class = *net_.variables[variables[i]];
        binding[variables[i]] = colours[i];
        labels.push_back(colour_class.label(colour_class.first + colours[i]));
      }
      PetriNet::Event event{.name = member_name(transition.name, labels)};
      if (connect(event, transition.inputs, ArcKind::Input, binding) &&
          connect(event, transition.outputs, ArcKind::Output, binding)) {
        plain_.transitions.push_back(std::move(event));
      }
    }
    const bool has_binding = plain_.transitions.size() > first;
    if (notes_.partial && !(variables.empty() && has_binding)) {
      const std::string name = member_name(transition.name, {stand_in_label});
      plain_.transitions.push_back({name, {{static_cast<Var>(plain_.places.size()), {.read = 1}}}});
      plain_.places.push_back({.name = name});
    } else if (!has_binding) {
      without_binding_.push_back(static_cast<TransitionId>(first));
      plain_.transitions.push_back({.name = transition.name});
    }
  }

  const ColouredNet& net_;
  Support support_;
  NetNotes& notes_;
  const Budget& budget_;
  PetriNet plain_;
  std::vector<std::shared_ptr<const Declaration>> declarations_;
  std::vector<TransitionId> without_binding_;
};

}  // namespace

void unfold(const ColouredNet& net, const std::string& name, const LoadOptions& options, Document& document,
            NetNotes& notes, const Budget& budget) {
  for (const ColouredNet::Event& transition : net.transitions) {
    if (transition.variables().size() <= max_nesting) continue;
    throw InputError(fmt::format("{}: error: {} has more than {} variables, which is the limit", name,
                                 cited(transition.name), max_nesting));
  }
  const std::vector<TypeRef> counted = classes_to_count(net, options);
  if (!counted.empty()) return count_colours(net, counted, options, document, notes, budget);
  const Start start = start_of(options);
  std::optional<Support> support = whole_support(net, start, options.unfolding_limit, budget);
  if (!support) {
    const std::string reason =
        fmt::format("the unfolding is past the limit of {} places or transitions", options.unfolding_limit);
    if (!options.accepts_part || start == Start::AnyMarking) {
      throw InputError(fmt::format("{}: error: {}; --unfolding-limit raises it", name, reason));
    }
    document.warnings.push_back(fmt::format(
        "{}: warning: {}, so only a part of it and the net's skeleton are used; --unfolding-limit raises it", name,
        reason));
    notes.partial = {.reason = reason, .skeleton = skeleton_of(net, budget)};
    support = sampled_support(net, 1 + options.unfolding_limit / limit_per_sampled_binding, budget);
  }
  document.model = Unfolding(net, std::move(*support), notes, budget).build();
  document.provenance = std::make_shared<const Provenance>(net.names);
  trace(budget, "unfolding", "{} places and {} transitions", document.model.dimension(),
        document.model.transitions.size());
}

}  // namespace flatacc::inline io::coloured
