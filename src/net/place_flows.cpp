#include "net/place_flows.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace flatacc::inline net {
namespace {

/// The sums that the effects so far conserve. At first each place is one.
class FlowBasis {
 public:
  FlowBasis(std::size_t places, const Budget& budget) : budget_(budget), flows_(places), holders_(places) {
    for (Place place = 0; place < places; ++place) add_weight(place, place, 1);
  }

  /// Of the sums that the effect changes, the shortest is spent on mending the others.
  void conserve(const Arcs& effect) {
    std::map<std::size_t, Integer> changes;
    for (const auto& [place, tokens] : effect) {
      budget_.spend(1 + holders_[place].size() / weights_per_work);
      for (const std::size_t flow : holders_[place]) changes[flow].add_product(flows_[flow].at(place), tokens);
    }
    std::erase_if(changes, [](const auto& entry) { return entry.second == 0; });
    if (changes.empty()) return;
    const auto length = [&](const auto& entry) { return flows_[entry.first].size(); };
    const auto pivot = changes.extract(std::ranges::min_element(changes, {}, length));
    const Weights spent = std::exchange(flows_[pivot.key()], {});
    for (const auto& entry : spent) holders_[entry.first].erase(pivot.key());
    for (const auto& [flow, change] : changes) {
      budget_.spend(1 + spent.size() / weights_per_work);
      const Integer common = gcd(change, pivot.mapped()) * pivot.mapped().sign();
      const Integer scale = floor_div(pivot.mapped(), common);
      const Integer multiple = -floor_div(change, common);
      if (scale != 1) multiply(flow, scale);
      for (const auto& [place, weight] : spent) add_weight(flow, place, multiple * weight);
      if (scale != 1) shorten(flow);
    }
  }

  std::vector<Term> terms() {
    std::vector<Term> found;
    for (std::size_t flow = 0; flow < flows_.size(); ++flow) {
      if (flows_[flow].empty()) continue;
      shorten(flow);
      std::vector<Monomial> monomials;
      for (const auto& [place, weight] : flows_[flow]) monomials.push_back({place, weight});
      found.emplace_back(std::move(monomials), 0);
    }
    return found;
  }

 private:
  using Weights = std::map<Place, Integer>;
  static constexpr std::size_t weights_per_work = 4;

  void add_weight(std::size_t flow, Place place, const Integer& amount) {
    Integer& weight = flows_[flow][place];
    weight += amount;
    if (weight != 0) {
      holders_[place].insert(flow);
    } else {
      flows_[flow].erase(place);
      holders_[place].erase(flow);
    }
  }

  void multiply(std::size_t flow, const Integer& factor) {
    budget_.spend(1 + flows_[flow].size() / weights_per_work);
    for (auto& entry : flows_[flow]) entry.second *= factor;
  }

  void shorten(std::size_t flow) {
    Integer content;
    for (const auto& entry : flows_[flow]) content = gcd(content, entry.second);
    for (auto& entry : flows_[flow]) entry.second = floor_div(entry.second, content);
  }

  const Budget& budget_;
  std::vector<Weights> flows_;
  /// By place, the flows in which it has a weight.
  std::vector<std::set<std::size_t>> holders_;
};

}  // namespace

std::vector<Term> place_flows(std::size_t places, std::vector<Arcs> effects, const Budget& budget) {
  // Short effects merge places, which leaves less for the long ones to fill in.
  std::ranges::stable_sort(effects, {}, &Arcs::size);
  FlowBasis basis(places, budget);
  for (const Arcs& effect : effects) basis.conserve(effect);
  return basis.terms();
}

}  // namespace flatacc::inline net
