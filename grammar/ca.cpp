#include "grammar/ca.hpp"

#include <algorithm>
#include <array>

#include "grammar/spirit.hpp"

namespace flatacc::grammar {
namespace {

constexpr std::array<std::string_view, 12> formula_keywords = {"and",  "or",    "not", "mod",     "div",      "exists",
                                                               "true", "false", "at",  "enabled", "deadlock", "forall"};
const std::array<std::string, 17> statement_keywords = {
    "version", "counters", "integers",  "parameters", "locations", "const",   "init",    "set",   "transition",
    "never",   "always",   "reachable", "ltl",        "fair",      "options", "compare", "expect"};

constexpr auto skipper = blank | (x3::lit('#') | "//") >> rest_of_line;

// Names

/// The context's flag that says whether G, F, X, U, R and W are operators.
struct InLtl;

constexpr auto in_ltl = Custom([](Cursor&, Cursor, const auto& context) { return x3::get<InLtl>(context); });
constexpr auto set_in_ltl(bool value) {
  return Custom([value](Cursor&, Cursor, const auto& context) {
    x3::get<InLtl>(context) = value;
    return true;
  });
}

constexpr auto keyword_ahead = Custom([](Cursor& at, Cursor end, const auto& context) {
  const std::string_view ahead(at, std::find_if_not(at, end, continues_word));
  const bool temporal = ahead.size() == 1 && std::string_view("GFXURW").find(ahead) != std::string_view::npos;
  return temporal ? x3::get<InLtl>(context) : is_ca_keyword(ahead);
});

constexpr auto name = word | quoted;
constexpr auto variable = !keyword_ahead >> name;
constexpr auto a_name = expect(name, "a name");
constexpr auto a_new_variable = expect(variable, "a name (in double quotes if it is a keyword)");
constexpr auto comma = token(",");

// Terms and formulas, tightest first

constexpr x3::rule<struct Operand> operand = "operand";
constexpr x3::rule<struct Product> product = "product";
constexpr x3::rule<struct Sum> sum = "sum";
constexpr x3::rule<struct Prefixed> prefixed = "prefixed";
constexpr x3::rule<struct Until> until = "until";
constexpr x3::rule<struct Conjunction> conjunction = "conjunction";
constexpr x3::rule<struct Disjunction> disjunction = "disjunction";
constexpr x3::rule<struct Implication> implication = "implication";

constexpr auto a_term = expect(sum, "a term");
constexpr auto a_formula = expect(implication, "a formula");
constexpr auto minus = !token("->") >> token("-");
constexpr auto binding = a_new_variable % comma >> expect(".") >> nested(a_formula);
constexpr auto relation =
    symbol("<=") | symbol("<") | symbol(">=") | symbol(">") | symbol("==") | symbol("=") | symbol("!=");

constexpr auto operand_def = number                                                                             //
                             | chain(Kind::Primed, variable >> -symbol("'"))                                    //
                             | token("(") >> nested(expect(implication, "a term or a formula")) >> expect(")")  //
                             | node(Kind::Minus, minus >> nested(expect(operand, "a term")))                    //
                             | node(Kind::True, token("true"))                                                  //
                             | node(Kind::False, token("false"))                                                //
                             | node(Kind::Deadlock, token("deadlock"))                                          //
                             | node(Kind::At, token("at") >> a_name)                                            //
                             | node(Kind::Enabled, token("enabled") >> a_name)                                  //
                             | node(Kind::Exists, token("exists") >> binding)                                   //
                             | node(Kind::ForAll, token("forall") >> binding);
constexpr auto product_def =
    chain(Kind::Product, separated(operand, symbol("*") | symbol("div") | symbol("mod"), "a term"));
constexpr auto a_summand = expect(product, "a term");
constexpr auto sum_def =
    chain(Kind::Sum, product >> *(token("+") >> a_summand | node(Kind::Minus, minus >> a_summand)));
constexpr auto a_prefixed = nested(expect(prefixed, "a formula"));
constexpr auto prefixed_def =
    node(Kind::Not, (token("not") | token("!")) >> a_prefixed) |
    node(Kind::TemporalPrefix, in_ltl >> (symbol("G") | symbol("F") | symbol("X")) >> a_prefixed) |
    chain(Kind::Comparison, separated(sum, relation, "a term"));
constexpr auto until_def =
    chain(Kind::TemporalInfix,
          prefixed >> -(in_ltl >> (symbol("U") | symbol("R") | symbol("W")) >> nested(expect(until, "a formula"))));
constexpr auto conjunction_def = chain(Kind::And, separated(until, token("and") | token("&&"), "a formula"));
constexpr auto disjunction_def = chain(Kind::Or, separated(conjunction, token("or") | token("||"), "a formula"));
constexpr auto implication_def = chain(Kind::Implies, separated(disjunction, token("->"), "a formula"));

BOOST_SPIRIT_DEFINE(operand, product, sum, prefixed, until, conjunction, disjunction, implication)

// Statements

constexpr auto colon = expect(":");
constexpr auto variables = a_new_variable % comma;
constexpr auto declaration = clause("version", expect(number, "a number"))                         //
                             | clause("counters", variables)                                       //
                             | clause("integers", variables)                                       //
                             | clause("parameters", variables)                                     //
                             | clause("locations", a_name % comma)                                 //
                             | clause("const", (a_new_variable >> expect("=") >> a_term) % comma)  //
                             | clause("init", colon >> a_formula)                                  //
                             | clause("set", colon >> a_formula);

constexpr auto new_value = symbol(":=") >> (symbol("?") | a_term) | (symbol("+=") | symbol("-=")) >> a_term;
constexpr auto update = labelled("update", expect(variable, "a variable") >> expect(new_value, "':=', '+=' or '-='"));
constexpr auto guard = clause("when", a_formula);
constexpr auto semicolon_ahead = &token(";");
constexpr auto behaviour = -guard >> -clause("do", update % comma);
constexpr auto transition =
    clause("transition",
           a_name >> -clause("from", a_name >> expect("to") >> a_name) >>
               (semicolon_ahead |
                colon >> expect(&token("when") | &token("do") | semicolon_ahead, "'when', 'do' or ';'") >> behaviour));

constexpr auto named_formula = a_name >> colon >> a_formula;
constexpr auto strength = symbol("weak") | symbol("strong") | symbol("unconditional");
constexpr auto group = labelled("group", token("{") >> a_name % comma >> expect("}") | a_name);
constexpr auto property = clause("never", named_formula)                                           //
                          | clause("always", named_formula)                                        //
                          | clause("reachable", named_formula)                                     //
                          | clause("ltl", set_in_ltl(true) >> named_formula >> set_in_ltl(false))  //
                          |
                          clause("fair", expect(strength, "weak, strong or unconditional") >> group % comma >> -guard);

constexpr auto a_string = expect(quoted, "text in double quotes");
constexpr auto verdict = expect(symbol("holds") | symbol("violated") | symbol("unknown"), "holds, violated or unknown");
constexpr auto expectation =
    clause("options", a_string) | clause("compare", a_string) |
    clause("expect", labelled("post*", token("post") >> token("*") >> colon >> a_formula) | a_name >> colon >> verdict);

constexpr auto statement = (transition | declaration | property | expectation) >> expect(";");

template <class Grammar>
Syntax parse_with(const Grammar& grammar, bool ltl, const Source& source, const Budget& budget) {
  return parse(source, x3::with<InLtl>(ltl)[grammar], skipper, budget);
}

Syntax parse_formula(bool ltl, const Source& source, const Budget& budget) {
  Syntax file = parse_with(a_formula >> expect(x3::eoi, "an operator or the end of the formula"), ltl, source, budget);
  return std::move(file.children.front());
}

}  // namespace

bool is_ca_keyword(std::string_view text) {
  return std::ranges::find(formula_keywords, text) != formula_keywords.end();
}

std::optional<Syntax> parse_ca_version(const Source& source, const Budget& budget) {
  const Syntax start = parse(source, -(token("version") >> number), skipper, budget);
  return start.children.empty() ? std::nullopt : std::optional(start.children.front());
}

Syntax parse_ca(const Source& source, const Budget& budget) {
  return parse_with(*statement >> expect(x3::eoi, "a statement", statement_keywords), false, source, budget);
}

Syntax parse_ca_formula(const Source& source, const Budget& budget) {
  return parse_formula(false, source, budget);
}

Syntax parse_ca_ltl(const Source& source, const Budget& budget) {
  return parse_formula(true, source, budget);
}

}  // namespace flatacc::grammar
