#include "grammar/spec.hpp"

#include <array>

#include "grammar/spirit.hpp"

namespace flatacc::grammar {
namespace {

const std::array<std::string, 5> sections = {"vars", "rules", "init", "target", "invariants"};

constexpr auto skipper = blank | '#' >> rest_of_line;
constexpr auto comma = token(",");
constexpr auto a_number = expect(number, "a number");

constexpr x3::rule<struct Variable> variable = "variable";
constexpr x3::rule<struct Conjunction> conjunction = "conjunction";

constexpr auto variable_def = !(token("rules") | token("init") | token("target") | token("invariants")) >> word;

constexpr auto relation = symbol(">=") | symbol("=") | symbol("<=") | symbol(">") | symbol("<");
constexpr auto interval = token("in") >> expect("[") >> a_number >> expect(",") >> a_number >> expect("]");
constexpr auto atom = node(Kind::True, token("true")) | node(Kind::Between, variable >> interval) |
                      node(Kind::Comparison, variable >> expect(relation, "'>=', '=' or 'in'") >> a_number);
constexpr auto conjunction_def = chain(Kind::And, separated(atom, comma, "a constraint"));

BOOST_SPIRIT_DEFINE(variable, conjunction)

constexpr auto a_summand = expect(number | variable, "a variable or a number");
constexpr auto sum =
    chain(Kind::Sum, a_summand >> *(token("+") >> a_summand | node(Kind::Minus, token("-") >> a_summand)));
constexpr auto update = labelled("update", variable >> expect(token("'"), "a prime") >> expect("=") >> sum);
constexpr auto rule =
    labelled("rule", conjunction >> expect("->") >> -separated(update, comma, "an update") >> expect(";"));

}  // namespace

Syntax parse_spec(const Source& source, const Budget& budget) {
  const auto file = expect(clause("vars", *variable), "the section 'vars'", sections) >>
                    expect(clause("rules", *rule), "a variable or the section 'rules'") >>
                    expect(clause("init", expect(conjunction, "a constraint")), "a rule or the section 'init'") >>
                    expect(clause("target", expect(chain(Kind::Or, +conjunction), "a constraint")),
                           "',' or the section 'target'", sections) >>
                    -clause("invariants", node(Kind::Or, *conjunction)) >> expect(x3::eoi, "a constraint");
  return parse(source, file, skipper, budget);
}

}  // namespace flatacc::grammar
