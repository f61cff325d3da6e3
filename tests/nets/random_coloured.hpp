// Random symmetric nets, as PNML and with a meaning of their own that tries every binding.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/random.hpp"

namespace flatacc::testing {

/// A label of PNML, unless it is empty.
inline std::string label(const char* name, const std::string& xml) {
  return xml.empty() ? "" : fmt::format("<{0}><structure>{1}</structure></{0}>", name, xml);
}

class RandomColouredNet {
 public:
  /// By the name of an element, such as "p1[b,2]". None has the count 0.
  using Marking = std::map<std::string, int>;
  static constexpr int places = 4;
  static constexpr int transitions = 3;

  explicit RandomColouredNet(std::uint64_t seed) : random_(seed) {
    for (int p = 0; p < places; ++p) {
      const Classes& sort = sorts[sort_of_.emplace_back(random_.below(sorts.size()))];
      const Tokens marking = multiset(sort, false, 2);
      const bool is_marked = p == 0 || !random_.one_in(3);
      if (is_marked) change(start_, p, marking.value({}), 1);
      page_ += fmt::format("<place id='p{}'>{}{}</place>", p,
                           label("type", fmt::format("<usersort declaration='S{}'/>", sort_of_.back())),
                           is_marked ? label("hlinitialMarking", marking.xml) : "");
    }
    for (int t = 0; t < transitions; ++t) {
      Event& event = events_.emplace_back(Event{guard(2)});
      page_ += fmt::format("<transition id='t{}'>{}</transition>", t, label("condition", event.guard.xml));
      for (const bool is_input : {true, false}) {
        for (auto arcs = random_.between(1, 2); arcs > 0; --arcs) add_arc(t, is_input);
      }
    }
  }

  std::string pnml() const {
    std::string declarations =
        "<namedsort id='S4' name='Pair'><productsort><usersort declaration='S1'/><usersort declaration='S2'/>"
        "</productsort></namedsort><namedsort id='S3' name='Twin'><productsort><usersort declaration='S1'/>"
        "<usersort declaration='S1'/></productsort></namedsort><namedsort id='S0' name='Dot'><dot/></namedsort>"
        "<namedsort id='S1' name='Letter'><cyclicenumeration><feconstant id='c0' name='a'/>"
        "<feconstant id='c1' name='b'/><feconstant id='c2' name='c'/></cyclicenumeration></namedsort>"
        "<namedsort id='S2' name='Number'><finiteintrange start='1' end='2'/></namedsort>";
    for (int v = 0; v < 4; ++v) {
      declarations += fmt::format("<variabledecl id='v{0}' name='v{0}'><usersort declaration='S{1}'/></variabledecl>",
                                  v, 1 + v / 2);
    }
    return fmt::format("<pnml><net id='n' type='symmetricnet'><page id='g'>{}</page>{}</net></pnml>", page_,
                       label("declaration", "<declarations>" + declarations + "</declarations>"));
  }

  const Marking& start() const { return start_; }

  /// Each with the name of its transition.
  std::set<std::pair<std::string, Marking>> successors(const Marking& source) const {
    std::set<std::pair<std::string, Marking>> found;
    for (std::size_t t = 0; t < events_.size(); ++t) {
      for (int code = 0; code < 36; ++code) {
        const Values values = {code % 3, code / 3 % 3, code / 9 % 2, code / 18};
        if (!events_[t].guard.value(values)) continue;
        Marking target = source;
        for (const auto& [place, tokens] : events_[t].inputs) change(target, place, tokens.value(values), -1);
        if (std::ranges::any_of(target, [](const auto& entry) { return entry.second < 0; })) continue;
        for (const auto& [place, tokens] : events_[t].outputs) change(target, place, tokens.value(values), 1);
        found.emplace(fmt::format("t{}", t), std::move(target));
      }
    }
    return found;
  }

 private:
  using Classes = std::vector<int>;  ///< 0 for the letters, 1 for the numbers
  using Values = std::array<int, 4>;
  using Counts = std::map<std::vector<int>, int>;
  template <class Value>
  struct Expression {
    std::string xml;
    std::function<Value(const Values&)> value;
  };
  using Tokens = Expression<Counts>;
  struct Event {
    Expression<bool> guard;
    std::vector<std::pair<int, Tokens>> inputs, outputs;
  };

  static inline const std::vector<Classes> sorts = {{}, {0}, {1}, {0, 0}, {0, 1}};
  static int size_of(int kind) { return kind == 0 ? 3 : 2; }
  static std::string apply(const char* name, const std::vector<std::string>& operands) {
    return fmt::format("<{0}><subterm>{1}</subterm></{0}>", name, fmt::join(operands, "</subterm><subterm>"));
  }

  void change(Marking& marking, int place, const Counts& counts, int sign) const {
    for (const auto& [tuple, count] : counts) {
      std::string name = fmt::format("p{}", place);
      for (std::size_t i = 0; i < tuple.size(); ++i) {
        name += i == 0 ? '[' : ',';
        name += static_cast<char>((sorts[sort_of_[place]][i] == 0 ? 'a' : '1') + tuple[i]);
      }
      if (!tuple.empty()) name += ']';
      marking[name] += sign * count;
      if (marking[name] == 0) marking.erase(name);
    }
  }

  void add_arc(int t, bool is_input) {
    const auto place = static_cast<int>(random_.below(places));
    const Tokens tokens = multiset(sorts[sort_of_[place]], true, random_.one_in(3) ? 2 : 0);
    const std::string p = fmt::format("p{}", place);
    const std::string name = fmt::format("t{}", t);
    page_ += fmt::format("<arc source='{}' target='{}'>{}</arc>", is_input ? p : name, is_input ? name : p,
                         label("hlinscription", tokens.xml));
    (is_input ? events_.back().inputs : events_.back().outputs).emplace_back(place, tokens);
  }

  Expression<int> colour(int kind, bool has_variables) {
    const int size = size_of(kind);
    if (random_.one_in(5)) {
      const Expression<int> inner = colour(kind, has_variables);
      const int step = random_.one_in(2) ? 1 : -1;
      return {apply(step == 1 ? "successor" : "predecessor", {inner.xml}),
              [=](const Values& values) { return (inner.value(values) + step + size) % size; }};
    }
    if (has_variables && !random_.one_in(4)) {
      const auto v = static_cast<std::size_t>(2 * kind) + random_.below(2);
      return {fmt::format("<variable refvariable='v{}'/>", v), [=](const Values& values) { return values[v]; }};
    }
    const auto c = static_cast<int>(random_.below(size));
    return {kind == 0 ? fmt::format("<useroperator declaration='c{}'/>", c)
                      : fmt::format("<finiteintrangeconstant value='{}'><finiteintrange start='1' end='2'/>"
                                    "</finiteintrangeconstant>",
                                    c + 1),
            [=](const Values&) { return c; }};
  }

  Tokens multiset(const Classes& sort, bool has_variables, int depth) {
    if (depth > 0 && random_.one_in(2)) {
      const Tokens a = multiset(sort, has_variables, depth - 1);
      const Tokens b = multiset(sort, has_variables, depth - 1);
      const int sign = random_.one_in(3) ? -1 : 1;
      const auto factor = static_cast<int>(random_.below(3));
      const std::string scaled = apply("numberof", {fmt::format("<numberconstant value='{}'/>", factor), a.xml});
      return {apply(sign == 1 ? "add" : "subtract", {scaled, b.xml}), [=](const Values& values) {
                Counts counts = a.value(values);
                for (auto& entry : counts) entry.second *= factor;
                for (const auto& [tuple, count] : b.value(values))
                  counts[tuple] = std::max(0, counts[tuple] + sign * count);
                return counts;
              }};
    }
    if (sort.empty()) return {"<dotconstant/>", [](const Values&) { return Counts{{std::vector<int>(), 1}}; }};
    if (sort.size() == 2) {
      const Tokens a = multiset({sort[0]}, has_variables, depth - 1);
      const Tokens b = multiset({sort[1]}, has_variables, depth - 1);
      return {apply("tuple", {a.xml, b.xml}), [=](const Values& values) {
                Counts counts;
                for (const auto& [x, m] : a.value(values)) {
                  for (const auto& [y, n] : b.value(values)) counts[{x[0], y[0]}] = m * n;
                }
                return counts;
              }};
    }
    if (random_.one_in(has_variables ? 8 : 2)) {
      Counts all;
      for (int c = 0; c < size_of(sort[0]); ++c) all[{c}] = 1;
      return {fmt::format("<all><usersort declaration='S{}'/></all>", 1 + sort[0]), [=](const Values&) { return all; }};
    }
    const Expression<int> one = colour(sort[0], has_variables);
    return {one.xml, [=](const Values& values) { return Counts{{std::vector{one.value(values)}, 1}}; }};
  }

  Expression<bool> guard(int depth) {
    if (random_.one_in(3)) return {"<booleanconstant value='true'/>", [](const Values&) { return true; }};
    if (depth > 0 && random_.one_in(2)) {
      const Expression<bool> a = guard(depth - 1);
      const Expression<bool> b = guard(depth - 1);
      const std::size_t kind = random_.below(4);
      return {kind == 3 ? apply("not", {a.xml}) : apply(std::array{"and", "or", "imply"}[kind], {a.xml, b.xml}),
              [=](const Values& values) {
                const bool x = a.value(values);
                const bool y = b.value(values);
                return std::array{x && y, x || y, !x || y, !x}[kind];
              }};
    }
    const auto of_class = static_cast<int>(random_.below(2));
    const Expression<int> a = colour(of_class, true);
    const Expression<int> b = colour(of_class, true);
    const std::size_t kind = random_.below(6);
    constexpr std::array names = {"equality",    "inequality",      "lessthan",
                                  "greaterthan", "lessthanorequal", "greaterthanorequal"};
    return {apply(names[kind], {a.xml, b.xml}), [=](const Values& values) {
              const int d = a.value(values) - b.value(values);
              return std::array{d == 0, d != 0, (d < 0), (d > 0), d <= 0, d >= 0}[kind];
            }};
  }

  Random random_;
  std::vector<std::size_t> sort_of_;
  std::vector<Event> events_;
  Marking start_;
  std::string page_;
};

}  // namespace flatacc::testing
