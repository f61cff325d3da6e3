#include "grammar/fst.hpp"

#include <algorithm>
#include <array>

#include "grammar/spirit.hpp"

namespace flatacc::grammar {
namespace {

constexpr std::array<std::string_view, 5> formula_keywords = {"state", "true", "false", "TRUE", "FALSE"};
const std::array<std::string, 5> model_keywords = {"model", "var", "states", "transition", "strategy"};
const std::array<std::string, 2> field_keywords = {"guard", "action"};
const std::array<std::string, 9> statement_keywords = {"Region", "Transitions", "boolean",     "print",    "if",
                                                       "else",   "endif",       "setMaxState", "setMaxAcc"};

constexpr auto skipper = blank | "//" >> rest_of_line | delimited("/*", "*/");

constexpr auto a_name = expect(word, "a name");
constexpr auto a_number = expect(number, "a number");
constexpr auto comma = token(",");
constexpr auto semicolon = expect(";");
constexpr auto truth =
    node(Kind::True, token("true") | token("TRUE")) | node(Kind::False, token("false") | token("FALSE"));

// Terms and formulas, tightest first. A bracket may hold either, so nothing is ever read twice.

constexpr x3::rule<struct Operand> operand = "operand";
constexpr x3::rule<struct Product> product = "product";
constexpr x3::rule<struct Sum> sum = "sum";
constexpr x3::rule<struct Negation> negation = "negation";
constexpr x3::rule<struct Conjunction> conjunction = "conjunction";
constexpr x3::rule<struct Implication> implication = "implication";

constexpr auto a_formula = expect(implication, "a formula");
constexpr auto a_summand = expect(product, "a term");
constexpr auto equals = !token("=>") >> (symbol("==") | symbol("="));
constexpr auto relation = symbol("<=") | symbol("<") | symbol(">=") | symbol(">") | symbol("!=") | equals;
constexpr auto location_test = token("state") >> expect(node(Kind::Not, token("!=") >> node(Kind::At, a_name)) |
                                                            node(Kind::At, (token("==") | token("=")) >> a_name),
                                                        "'=' or '!='");

constexpr auto operand_def =
    gather(Kind::Clause, "scaled", 2, number >> -word) |
    labelled("bracket", token("(") >> nested(expect(implication, "a term or a formula")) >> expect(")")) |
    node(Kind::Minus, token("-") >> nested(expect(operand, "a term"))) | truth | location_test | word;
constexpr auto product_def = chain(Kind::Product, separated(operand, symbol("*"), "a term"));
constexpr auto sum_def =
    chain(Kind::Sum, product >> *(token("+") >> a_summand | node(Kind::Minus, token("-") >> a_summand)));
constexpr auto negation_def = node(Kind::Not, token("!") >> nested(expect(negation, "a formula"))) |
                              chain(Kind::Comparison, separated(sum, relation, "a term"));
constexpr auto conjunction_def = chain(Kind::And, separated(negation, token("&&"), "a formula"));
constexpr auto disjunction = chain(Kind::Or, separated(conjunction, token("||"), "a formula"));
constexpr auto implication_def = chain(Kind::Implies, separated(disjunction, token("=>"), "a formula"));

BOOST_SPIRIT_DEFINE(operand, product, sum, negation, conjunction, implication)

// The model

template <class Value>
constexpr auto field(std::string_view keyword, const Value& value) {
  return clause(keyword, expect(":=") >> value >> semicolon);
}

constexpr auto update = labelled(
    "update", word >> expect(token("'"), "a prime") >> expect("=") >> (symbol("?") | expect(sum, "a term or '?'")));
constexpr auto transition =
    clause("transition", a_name >> expect(":=") >> expect("{") >> expect(field("from", a_name), "'from'") >>
                             expect(field("to", a_name), "'to'") >> -field("guard", a_formula) >>
                             -field("action", -separated(update, comma, "an update")) >>
                             expect(token("}"), "'guard', 'action' or '}'", field_keywords) >> -token(";"));
constexpr auto names = -separated(word, comma, "a name") >> semicolon;
constexpr auto title = expect(leaf(Kind::Name, +character(continues_word)), "a name") >> expect("{");
constexpr auto model = clause("model", title >> *(clause("var", names) | clause("states", names) | transition) >>
                                           expect(token("}"), "'var', 'states', 'transition' or '}'", model_keywords));

// The strategy

constexpr x3::rule<struct Primary> primary = "primary";
constexpr x3::rule<struct Expression> expression = "expression";
constexpr x3::rule<struct Statement> statement = "statement";

constexpr auto an_expression = nested(expect(expression, "an expression"));
constexpr auto two_arguments = an_expression >> expect(",") >> an_expression;

template <class Arguments>
constexpr auto call(std::string_view function, const Arguments& arguments) {
  return labelled(function, token(function) >> token("(") >> arguments >> expect(")"));
}

constexpr auto closure(std::string_view label, std::string_view step) {
  return labelled(label,
                  token(step) >> token("*") >> expect("(") >> two_arguments >> -(comma >> a_number) >> expect(")"));
}

constexpr auto primary_def = labelled("braces", token("{") >> -separated(implication, comma, "a name") >> expect("}")) |
                             labelled("bracket", token("(") >> an_expression >> expect(")")) |
                             node(Kind::Not, token("!") >> nested(expect(primary, "an expression"))) |
                             closure("post*", "post") | closure("pre*", "pre") | call("post", two_arguments) |
                             call("pre", two_arguments) | call("isEmpty", an_expression) |
                             call("subSet", two_arguments) | call("eqSet", two_arguments) | truth | word;
constexpr auto expression_def =
    chain(Kind::Or,
          separated(chain(Kind::And, separated(primary, token("&&"), "an expression")), token("||"), "an expression"));

constexpr auto definition = a_name >> expect(":=") >> an_expression >> semicolon;
constexpr auto hint = call("setMaxState", a_number) | call("setMaxAcc", a_number);
constexpr auto statement_def = clause("Region", definition) | clause("Transitions", definition) |
                               clause("boolean", definition) | hint >> semicolon |
                               call("print", leaf(Kind::Symbol, delimited("\"", "\"")) | an_expression) >> semicolon |
                               clause("if", an_expression >> expect(clause("then", nested(*statement)), "'then'") >>
                                                -clause("else", nested(*statement)) >>
                                                expect(token("endif"), "a statement or 'endif'", statement_keywords) >>
                                                -token(";"));

BOOST_SPIRIT_DEFINE(primary, expression, statement)

constexpr auto strategy =
    clause("strategy", title >> *statement >> expect(token("}"), "a statement or '}'", statement_keywords));

bool is_hint(const Syntax& syntax) {
  return syntax.is_clause("setMaxState") || syntax.is_clause("setMaxAcc");
}

/// Drops brackets and hints, and turns `2x` into a product. Until then brackets tell where `&&` and `||` are mixed.
void normalise(Syntax& syntax, std::optional<std::size_t>& first_mix) {
  while (syntax.is_clause("bracket")) {
    Syntax inner = std::move(syntax.children.front());
    syntax = std::move(inner);
  }
  if (syntax.is_clause("scaled")) {
    syntax.kind = Kind::Product;
    syntax.children.insert(syntax.children.begin() + 1, {Kind::Symbol, syntax.offset, "*", {}});
  }
  std::erase_if(syntax.children, is_hint);
  for (Syntax& child : syntax.children) {
    if (!first_mix && syntax.kind == Kind::Or && child.kind == Kind::And) first_mix = child.offset;
    normalise(child, first_mix);
  }
}

}  // namespace

bool is_fst_keyword(std::string_view text) {
  return std::ranges::find(formula_keywords, text) != formula_keywords.end();
}

FstSyntax parse_fst(const Source& source, const Budget& budget) {
  const auto file = expect(model, "'model'", model_keywords) >> -token(";") >> -(strategy >> -token(";")) >>
                    expect(x3::eoi, "one 'strategy' and the end of the file", model_keywords);
  FstSyntax parsed{parse(source, file, skipper, budget), std::nullopt};
  normalise(parsed.file, parsed.first_mix);
  for (Syntax& part : parsed.file.children) part.children.erase(part.children.begin());  // its title
  return parsed;
}

}  // namespace flatacc::grammar
