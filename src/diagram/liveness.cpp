// A finite system is live when every transition is enabled somewhere in each of its bottom components. A configuration
// lies in one if all that it reaches leads back to it; otherwise the search moves on to one that does not lead back.
#include "diagram/liveness.hpp"

#include <algorithm>

namespace flatacc::diagram {
namespace {

/// The members of `among` from which a path within `among` leads into `set`.
Node leading_to(StateSpace& space, Node among, Node set) {
  for (Node before = empty; set != before && set != among;) {
    before = set;
    for (std::size_t event = space.firing().events().size(); event-- > 0;) {
      set = space.forest().unite(set, space.firing().predecessors(event, among, set));
    }
  }
  return set;
}

}  // namespace

std::optional<Loss> find_loss(StateSpace& space, const std::vector<std::vector<TransitionId>>& groups) {
  Forest& forest = space.forest();
  const std::vector<Event>& events = space.firing().events();
  const auto is_enabled_in = [&](Node set, const std::vector<TransitionId>& group) {
    return std::ranges::any_of(group, [&](TransitionId id) {
      return std::ranges::any_of(std::ranges::equal_range(events, id, {}, &Event::transition), [&](const Event& event) {
        return space.firing().enabling(&event - events.data(), set) != empty;
      });
    });
  };

  Node unsettled = space.reachable();  // closed under steps, as it loses only what leads to a component
  for (Node candidates = unsettled; candidates != empty;) {
    const Node chosen = forest.singleton(forest.first_path(candidates));
    const Node future = space.firing().closure(chosen);
    for (std::size_t group = 0; group < groups.size(); ++group) {
      if (!is_enabled_in(future, groups[group])) return Loss{group, space.run_to(future)};
    }
    unsettled = forest.subtract(unsettled, leading_to(space, unsettled, chosen));
    const Node onwards = forest.subtract(future, forest.subtract(future, unsettled));
    candidates = onwards != empty ? onwards : unsettled;
  }
  return std::nullopt;
}

}  // namespace flatacc::diagram
