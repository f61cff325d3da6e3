#include "io/coloured/support.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "io/coloured/join.hpp"

namespace flatacc::inline io::coloured {
namespace {

constexpr std::size_t tries_per_binding = 100;
constexpr std::size_t samples_per_token = 3;
constexpr std::size_t tries_per_sample = 2000;

class Closure {
 public:
  enum class Bindings : std::uint8_t { All, Sample };

  Closure(const ColouredNet& net, Bindings wanted, std::size_t limit, const Budget& budget)
      : net_(net),
        wanted_(wanted),
        limit_(limit),
        budget_(budget),
        tries_left_(tries_per_binding * limit),
        known_(net.places.size()),
        takers_(net.places.size()),
        sampled_(net.transitions.size()) {
    support_.bindings.resize(net.transitions.size());
    for (const ColouredNet::Place& place : net.places) visible_.emplace_back(place.sort);
    for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
      const Join& join = joins_.emplace_back(net, net.transitions[t], visible_, budget);
      for (std::size_t i = 0; i < join.patterns().size(); ++i) takers_[join.patterns()[i].place].emplace_back(t, i);
    }
  }

  /// Returns whether it has stayed within the limit.
  bool close(Start start) {
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      if (!add_initial_tokens(place, start)) return false;
    }
    for (std::uint32_t t = 0; t < joins_.size() && is_within_limit(); ++t) {
      if (joins_[t].patterns().empty()) search(t, std::nullopt);
    }
    for (std::size_t next = 0, shown = 0; next < queue_.size() && is_within_limit(); ++next) {
      // A sample may use later tokens too, or only the last of a transition's inputs would be sure of a binding.
      for (; shown < (wanted_ == Bindings::All ? next + 1 : queue_.size()); ++shown) {
        visible_[queue_[shown].first].add(queue_[shown].second);
      }
      const auto [place, token] = queue_[next];
      for (const auto& [t, pattern] : takers_[place]) {
        if (is_within_limit()) search(t, Join::Seed{pattern, token});
      }
    }
    return is_within_limit();
  }

  Support finish() && {
    for (const std::unordered_set<Token>& tokens : known_) {
      std::ranges::sort(support_.tokens.emplace_back(tokens.begin(), tokens.end()));
    }
    for (auto& bindings : support_.bindings) std::ranges::sort(bindings);
    return std::move(support_);
  }

 private:
  bool is_within_limit() const {
    return bindings_ <= limit_ && arcs_ <= arcs_per_binding * limit_ && tries_left_ > 0 &&
           queue_.size() <= limit_ + (wanted_ == Bindings::Sample ? initial_tokens_ : 0);
  }

  bool add_initial_tokens(std::uint32_t place, Start start) {
    if (start == Start::AnyMarking) {
      const Integer size = size_of(net_.places[place].sort);
      if (size + queue_.size() > limit_) return false;
      for (Token token = 0; size > token; ++token) note(place, token);
    }
    for (const auto& entry : evaluate(net_.places[place].marking, {})) note(place, entry.first);
    initial_tokens_ = queue_.size();
    return true;
  }

  void note(std::uint32_t place, Token token) {
    budget_.spend();
    if (known_[place].insert(token).second) queue_.emplace_back(place, token);
  }

  void search(std::uint32_t t, const std::optional<Join::Seed>& seed) {
    if (wanted_ == Bindings::All) {
      joins_[t].for_each(seed, tries_left_, [&](const Binding& binding) {
        keep(t, binding);
        return is_within_limit();
      });
      return;
    }
    for (std::size_t sample = 0; sample < samples_per_token && tries_left_ > 0; ++sample) {
      const std::size_t allowed = std::min(tries_per_sample, tries_left_);
      std::size_t left = allowed;
      const std::optional<Binding> binding = joins_[t].draw(seed, left, random_);
      tries_left_ -= allowed - left;
      if (!binding) return;
      if (sampled_[t].insert(*binding).second) keep(t, *binding);
    }
  }

  void keep(std::uint32_t t, const Binding& binding) {
    std::vector<Colour>& colours = support_.bindings[t].emplace_back();
    colours.reserve(joins_[t].variables().size());
    for (const std::uint32_t variable : joins_[t].variables()) colours.push_back(binding[variable]);
    ++bindings_;
    arcs_ += joins_[t].arcs();
    for (const auto& [place, tokens] : net_.transitions[t].outputs) {
      for (const auto& entry : evaluate(tokens, binding)) note(place, entry.first);
    }
  }

  const ColouredNet& net_;
  Bindings wanted_;
  std::size_t limit_;
  const Budget& budget_;
  std::size_t tries_left_;
  std::size_t bindings_ = 0;
  std::size_t arcs_ = 0;
  std::size_t initial_tokens_ = 0;
  std::vector<std::unordered_set<Token>> known_;
  std::vector<std::pair<std::uint32_t, Token>> queue_;  ///< the known tokens, in the order in which they were found
  std::vector<TokenIndex> visible_;                     ///< those of them that a join may use
  std::deque<Join> joins_;
  /// By place: the transitions and their patterns that take from it.
  std::vector<std::vector<std::pair<std::uint32_t, std::size_t>>> takers_;
  std::vector<std::set<Binding>> sampled_;
  Random random_{1};
  Support support_;
};

}  // namespace

Start start_of(const LoadOptions& options) {
  const bool keeps_marking = options.initial_values.empty() && options.domain != Domain::Integers;
  return keeps_marking ? Start::InitialMarking : Start::AnyMarking;
}

std::optional<Support> whole_support(const ColouredNet& net, Start start, std::size_t limit, const Budget& budget) {
  Closure closure(net, Closure::Bindings::All, limit, budget);
  return closure.close(start) ? std::optional(std::move(closure).finish()) : std::nullopt;
}

Support sampled_support(const ColouredNet& net, std::size_t limit, const Budget& budget) {
  Closure closure(net, Closure::Bindings::Sample, limit, budget);
  closure.close(Start::InitialMarking);
  return std::move(closure).finish();
}

}  // namespace flatacc::inline io::coloured
