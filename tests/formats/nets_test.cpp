#include <gtest/gtest.h>

#include "formats/property_file.hpp"
#include "formats/reading.hpp"
#include "support/explicit_search.hpp"

namespace flatacc::reading {
namespace {

std::string pnml(const std::string& content) {
  return "<pnml><net id='n' type='http://www.pnml.org/version-2009/grammar/ptnet'>" + content + "</net></pnml>";
}

/// With two places, p that starts at 3 and q, and the transition t.
std::string pnml_with(const std::string& arcs) {
  return pnml(
      "<place id='p'><initialMarking><text>3</text></initialMarking></place><place id='q'/><transition id='t'/>" +
      arcs);
}

/// The same start, and the same successors from each small marking.
void expect_net(const std::string& text, const std::string& name, const std::string& transition) {
  const Model net = read(text, name).model;
  const Document wanted = read("counters p, q; init: p = 3; transition t: " + transition + ";");
  ASSERT_EQ(variable_names(net), variable_names(wanted.model)) << text;
  EXPECT_TRUE(means(wanted, net.initial, "p = 3 and q = 0")) << text;
  for (const Configuration& marking : testing::all_configurations(net, 4)) {
    ASSERT_EQ(testing::successors(net, marking, 9), testing::successors(wanted.model, marking, 9)) << text;
  }
}

TEST(Pnml, ReadsEachSpellingOfAnArc) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"<arc source='p' target='t'><inscription><text>2</text></inscription></arc><arc source='t' target='q'/>",
       "do p -= 2, q += 1"},
      {"<arc source='p' target='t'><inscription><value>Default,2</value></inscription></arc>", "do p -= 2"},
      {"<arc source='p' target='t'/><arc source='p' target='t'/>", "do p -= 2"},
      {"<arc source='q' target='t' type='inhibitor'/>", "when q = 0"},
      {"<arc source='q' target='t' type='tapnInhibitor' weight='2'/>", "when q < 2"},
      {"<inhibitorArc source='q' target='t'/>", "when q = 0"},
      {"<arc source='q' target='t'><type value='inhibitor'/></arc>", "when q = 0"},
      {"<arc source='p' target='t'><arctype><text>reset</text></arctype></arc><arc source='t' target='p'/>",
       "do p := 1"},
      {"<arc source='p' target='t' type='read'/>", "when p >= 1"},
      {"<page id='a'><referencePlace id='r' ref='q'/><page id='b'><arc source='t' target='r'/></page></page>",
       "do q += 1"},
      {"<finalmarkings><marking><place idref='q'><text>1</text></place></marking></finalmarkings>", "when true"},
  };
  for (const auto& [arcs, transition] : table) expect_net(pnml_with(arcs), "m.pnml", transition);
}

TEST(Tina, AddsUpItsDeclarations) {
  expect_net("pl p (3)\ntr t [0,w[ p*2 q?-2 -> q", "m.net", "when q < 2 do p -= 2, q += 1");
  expect_net("net n pl p (1) -> t?2\npl {q} t*3 ->\npl p (2)", "m.net", "when p >= 2 do q += 3");
}

TEST(Lola, ReadsWeightsAndComments) {
  expect_net("{ a net } PLACE p; SAFE: q; MARKING p: 3; TRANSITION t CONSUME p: 2; PRODUCE q;", "m.lola",
             "do p -= 2, q += 1");
}

TEST(Nets, AreRefusedWithTheFeatureNamed) {
  const std::vector<std::array<std::string, 3>> table = {
      {pnml_with("<arc source='p' target='t' type='magic'/>"), "m.pnml", "arcs of type 'magic'"},
      {pnml_with("<arc source='p' target='q'/>"), "m.pnml", "joins two places"},
      {pnml_with("<arc source='p' target='u'/>"), "m.pnml", "has the id 'u'"},
      {pnml_with("<place id='p'/>"), "m.pnml", "used twice"},
      {pnml("<place id='p'><hlinitialMarking/></place>"), "m.pnml", "coloured nets"},
      {pnml("<referencePlace id='a' ref='a'/><transition id='t'/><arc source='a' target='t'/>"), "m.pnml",
       "cycle of references"},
      {"<pnml><net>", "m.pnml", "m.pnml:1:"},
      {"tr t [1,2] p -> q", "m.net", "time intervals"},
      {"tr t p -> q tr u p -> q pr t > u", "m.net", "priorities"},
      {"PLACE p; MARKING q: 1;", "m.lola", "'q'"},
  };
  for (const auto& [text, name, cause] : table) {
    EXPECT_NE(refusal(text, name).find(cause), std::string::npos) << refusal(text, name);
  }
}

TEST(PropertyFile, ReadsReachabilityLtlAndBounds) {
  const Document document = load_document("examples/mutex.ca", {}, Budget());
  const std::vector<Property> properties = load_properties("tests/fuzz/seeds/mutex.properties", document, Budget());
  ASSERT_EQ(properties.size(), 3U);
  EXPECT_EQ(properties[0].kind, Property::Kind::Reachable);
  EXPECT_TRUE(means(document, properties[0].condition, "idle + lock >= 2 and (waiting = 0 or lock = 0)"));
  EXPECT_EQ(properties[1].ltl.kind, Ltl::Kind::Until);
  EXPECT_EQ(properties[2].quantity, Term::variable(2));
}

TEST(PropertyFile, RefusesCtl) {
  const Source source("p.xml", R"(<property-set><property><id>a</id><formula><all-paths><globally>
      <exists-path><finally><deadlock/></finally></exists-path></globally></all-paths></formula></property></property-set>)");
  const std::string message = refusal_of([&] { read_properties(source, read("counters p; init: true;"), Budget()); });
  EXPECT_NE(message.find("CTL is not supported"), std::string::npos) << message;
}

}  // namespace
}  // namespace flatacc::reading
