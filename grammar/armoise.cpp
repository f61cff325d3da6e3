#include "grammar/armoise.hpp"

#include "grammar/spirit.hpp"

namespace flatacc::grammar {
namespace armoise {
namespace {

constexpr auto skipper = blank | "//" >> rest_of_line | delimited("/*", "*/");

constexpr x3::rule<struct Expression> expression = "expression";
constexpr x3::rule<struct Factor> factor = "factor";
constexpr x3::rule<struct Sum> sum = "sum";
constexpr x3::rule<struct Relation> relation = "relation";

constexpr auto an_expression = expect(nested(expression), "a set or a formula");
constexpr auto a_factor = expect(nested(factor), "a set or a term");
constexpr auto a_sum = expect(nested(sum), "a set or a term");

constexpr auto name = !(token("let") | token("in")) >> word;
constexpr auto tuple = gather(Kind::Clause, "tuple", 2, an_expression >> *(token(",") >> an_expression));
constexpr auto comprehension =
    labelled("set", token("{") >> a_factor >> expect("in") >> a_sum >> expect("|") >> an_expression >> expect("}"));
constexpr auto factor_def = number | node(Kind::True, token("true")) | node(Kind::False, token("false")) | name |
                            token("(") >> tuple >> expect(")") | comprehension |
                            node(Kind::Minus, token("-") >> a_factor);

constexpr auto product = chain(Kind::Product, factor >> *(symbol("*") >> a_factor));
constexpr auto a_product = expect(product, "a set or a term");
constexpr auto sum_def =
    chain(Kind::Sum, product >> *(token("+") >> a_product | node(Kind::Minus, token("-") >> a_product)));

constexpr auto comparator = symbol("<=") | symbol(">=") | symbol("!=") | symbol("<") | symbol(">") | symbol("=");
constexpr auto comparison = chain(Kind::Comparison, sum >> *(comparator >> a_sum));
constexpr auto relation_def = node(Kind::Not, token("!") >> expect(nested(relation), "a formula")) |
                              gather(Kind::Clause, "in", 2, comparison >> -(token("in") >> a_sum));

constexpr auto difference = gather(Kind::Clause, "\\", 2, separated(relation, token("\\"), "a set"));
constexpr auto conjunction = chain(Kind::And, separated(difference, token("&&") | token("&"), "a set or a formula"));
constexpr auto disjunction = chain(Kind::Or, separated(conjunction, token("||") | token("|"), "a set or a formula"));
constexpr auto definition = labelled("definition", name >> expect(":=") >> an_expression >> expect(";"));
constexpr auto expression_def =
    clause("let", *definition >> expect(token("in"), "a definition or 'in'") >> an_expression) |
    gather(Kind::Clause, "^", 2, separated(disjunction, token("^"), "a set"));

BOOST_SPIRIT_DEFINE(expression, factor, sum, relation)

}  // namespace
}  // namespace armoise

Syntax parse_armoise(const Source& source, const Budget& budget) {
  const auto file = armoise::an_expression >> expect(";") >> expect(x3::eoi, "the end of the file");
  return parse(source, file, armoise::skipper, budget);
}

}  // namespace flatacc::grammar
