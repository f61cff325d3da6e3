#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "model/net_notes.hpp"
#include "nets/asking.hpp"
#include "nets/random_coloured.hpp"
#include "search/set_points.hpp"

namespace flatacc::testing {
namespace {

constexpr const char* print_shop = "examples/print-shop.pnml";

/// Random nets of clients. The places q0 and q1 hold clients, q2 and q3 pairs of a client and a side, q4 sides and q5
/// plain tokens.
class ClientNet {
 public:
  explicit ClientNet(std::uint64_t seed) : random_(seed) {
    place(0, "Client", everyone);
    place(1, "Client", random_.one_in(2) ? "" : random_.one_in(2) ? everyone : "<useroperator declaration='c0'/>");
    place(2, "Pair", "");
    place(3, "Pair", "");
    place(4, "Side", "<all><usersort declaration='Side'/></all>");
    place(5, "Dot", "<dotconstant/>");
    for (int t = 0; t < 5; ++t) transition(t);
  }

  std::string pnml(int clients) const {
    std::string constants;
    for (int c = 0; c < clients; ++c) constants += fmt::format("<feconstant id='c{0}' name='c{0}'/>", c);
    std::string declarations = fmt::format(
        "<namedsort id='Client' name='Client'><finiteenumeration>{}</finiteenumeration></namedsort>"
        "<namedsort id='Side' name='Side'><finiteintrange start='0' end='1'/></namedsort>"
        "<namedsort id='Dot' name='Dot'><dot/></namedsort><namedsort id='Pair' name='Pair'><productsort>"
        "<usersort declaration='Client'/><usersort declaration='Side'/></productsort></namedsort>",
        constants);
    for (const auto& [id, sort] : {std::pair("x", "Client"), {"s", "Side"}, {"y", "Client"}}) {
      declarations +=
          fmt::format("<variabledecl id='{0}' name='{0}'><usersort declaration='{1}'/></variabledecl>", id, sort);
    }
    return fmt::format("<pnml><net id='n' type='symmetricnet'><page id='g'>{}</page>{}</net></pnml>", page_,
                       label("declaration", "<declarations>" + declarations + "</declarations>"));
  }

 private:
  static constexpr const char* everyone = "<all><usersort declaration='Client'/></all>";

  static std::string variable(const char* id) { return fmt::format("<variable refvariable='{}'/>", id); }
  static std::string both(const char* name, const std::string& a, const std::string& b) {
    return fmt::format("<{0}><subterm>{1}</subterm><subterm>{2}</subterm></{0}>", name, a, b);
  }

  void place(int p, const char* sort, const std::string& marking) {
    page_ +=
        fmt::format("<place id='q{}'>{}{}</place>", p, label("type", fmt::format("<usersort declaration='{}'/>", sort)),
                    label("hlinitialMarking", marking));
  }

  void arc(int t, std::uint64_t p, bool is_input, const std::string& who) {
    const std::string side =
        random_.one_in(2) ? variable("s") : "<successor><subterm>" + variable("s") + "</subterm></successor>";
    const std::string tokens = p < 2 ? who : p < 4 ? both("tuple", who, side) : p == 4 ? side : "<dotconstant/>";
    const std::string q = fmt::format("q{}", p);
    const std::string name = fmt::format("t{}", t);
    page_ += fmt::format("<arc source='{}' target='{}'>{}</arc>", is_input ? q : name, is_input ? name : q,
                         label("hlinscription", tokens));
  }

  void move(int t, const std::string& who) {
    arc(t, t == 0 ? 0 : random_.below(4), true, who);
    if (!random_.one_in(8)) arc(t, random_.below(4), false, who);
  }

  void transition(int t) {
    const std::string guard =
        random_.one_in(3) ? both(random_.one_in(4) ? "equality" : "inequality", variable("x"), variable("y")) : "";
    page_ += fmt::format("<transition id='t{}'>{}</transition>", t, label("condition", guard));
    move(t, variable("x"));
    if (random_.one_in(3)) move(t, variable("y"));
    if (random_.one_in(4)) move(t, random_.one_in(3) ? everyone : both("subtract", everyone, variable("x")));
    if (random_.one_in(3)) arc(t, 4 + random_.below(2), true, "");
    if (random_.one_in(3)) arc(t, 4 + random_.below(2), false, "");
  }

  Random random_;
  std::string page_;
};

/// What a user can tell apart, with the number of steps that it takes to get there.
std::set<std::pair<int, std::vector<Integer>>> observations(const Document& document) {
  const Model& model = document.model;
  std::set<Configuration> layer;
  for (const State& start : smallest_points(model, model.initial, 2, Budget()).states)
    layer.insert(to_configuration(start));
  std::set<std::pair<int, std::vector<Integer>>> seen;
  for (int depth = 0; depth < 4; ++depth) {
    for (const Configuration& source : std::exchange(layer, {})) {
      std::vector<Integer> traits(5);
      for (const Transition& transition : model.transitions) {
        const std::optional<Configuration> target = fire(model, transition, source);
        if (!target) continue;
        traits[transition.name[1] - '0'] = 1;
        layer.insert(*target);
      }
      for (const auto& place : notes_of(document).coloured_places)
        traits.push_back(place.tokens().evaluate(source.values));
      seen.emplace(depth, std::move(traits));
    }
  }
  return seen;
}

TEST(Counting, BehavesAsTheUnfoldingOfEachSize) {
  std::size_t compared = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const ClientNet net(seed);
    for (const int clients : {1, 2, 3}) {
      const auto counted = observations(
          reading::read(net.pnml(2), "m.pnml", {.parameters = {"Client"}, .settings = {{"Client", clients}}}));
      EXPECT_EQ(counted, observations(reading::read(net.pnml(clients), "m.pnml"))) << seed << " " << clients;
      compared += counted.size();
    }
  }
  EXPECT_GT(compared, 1000U);
}

TEST(Counting, AnswersForEverySize) {
  const Document document = load_document(print_shop, {.parameters = {"Client"}}, Budget());
  const Result result = ask(document, {.never = {"printing >= 2", "idle + queued + printing != Client", "queued >= 50",
                                                 "printing[colour] = 1 and toner[colour] > 0"},
                                       .deadlock = true});
  std::vector<Verdict> verdicts;
  for (const PropertyResult& property : result.properties) verdicts.push_back(property.verdict);
  using enum Verdict;
  EXPECT_EQ(verdicts, (std::vector{Holds, Holds, Violated, Holds, Holds}));
}

/// A net of clients, with `more` on its page.
std::string with_clients(const std::string& more) {
  std::string text = ClientNet(1).pnml(2);
  return text.insert(text.find("</page>"), more);
}

std::string output_arc(const char* place, const char* term) {
  return fmt::format(
      "<transition id='u'/><arc source='u' target='{}'><hlinscription><structure>{}</structure></hlinscription></arc>",
      place, term);
}

TEST(Counting, FollowsALockThatIsGrantedToAnyColour) {
  const std::string text = with_clients(
      "<place id='lock'><initialMarking><text>1</text></initialMarking></place><arc source='lock' target='u'/>"
      "<place id='owner'><type><structure><usersort declaration='Client'/></structure></type></place>" +
      output_arc("owner", "<variable refvariable='x'/>"));
  const Result result = ask(reading::read(text, "m.pnml", {.parameters = {"Client"}}), {.never = {"owner = 1"}});
  EXPECT_EQ(result.properties.at(0).verdict, Verdict::Violated);
}

TEST(Counting, IsRefusedWithTheReason) {
  const std::map<std::string, std::string> reasons = {
      {output_arc("q0", "<useroperator declaration='c1'/>"), "'u' names one"},
      {output_arc("q0", "<successor><variable refvariable='x'/></successor>"), "uses their order"},
      {"<transition id='u'><condition><structure><lessthan><variable refvariable='x'/><variable refvariable='y'/>"
       "</lessthan></structure></condition></transition>",
       "uses their order"},
      {"<transition id='u'><condition><structure><equality><useroperator declaration='c1'/><variable refvariable='y'/>"
       "</equality></structure></condition></transition>",
       "'u' names one"},
      {"<place id='link'><type><structure><productsort><usersort declaration='Client'/><usersort declaration='Client'/>"
       "</productsort></structure></type></place>",
       "'link' has two colours"},
      {output_arc("q0", "<variable refvariable='x'/>"), "more than 5000 ways"}};
  for (const auto& [more, reason] : reasons) {
    const std::string message =
        reading::refusal_of([&] { reading::read(with_clients(more), "m.pnml", {.parameters = {"Client"}}); });
    EXPECT_NE(message.find(reason), std::string::npos) << message;
  }
  const LoadOptions restated{.parameters = {"Client"}, .initial_values = {"idle = 2"}};
  EXPECT_NE(reading::refusal_of([&] { load_document(print_shop, restated, Budget()); }).find("cannot restate"),
            std::string::npos);
  const Document document = load_document(print_shop, {.parameters = {"Client"}}, Budget());
  EXPECT_NE(reading::refusal_of([&] { ask(document, {.request = {.count = true}}); }).find("cannot be counted"),
            std::string::npos);
}

}  // namespace
}  // namespace flatacc::testing
