// The parts that our Spirit X3 grammars are made of. Only the .cpp files of this folder include it.
//
// No parser has an attribute, which keeps compilation short. Instead a leaf pushes a tree on the stack of a
// `TreeBuilder`, and `node` gathers what its subject has pushed. So a sequence that has pushed something must either
// be inside a `node` or go on with `expect`. Each token skips the blanks and comments that follow it.
#pragma once

#include <boost/spirit/home/x3.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "grammar/tree_builder.hpp"

namespace flatacc::grammar {

namespace x3 = boost::spirit::x3;
using Kind = Syntax::Kind;

/// A parser made from a function of the cursor, the end of the text and Spirit's context.
template <class Function>
struct Custom : x3::parser<Custom<Function>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr explicit Custom(const Function& how) : function(how) {}

  template <class Context, class RuleContext, class Attribute>
  bool parse(Cursor& at, const Cursor& end, const Context& context, RuleContext& /*rule*/,
             Attribute& /*attribute*/) const {
    return function(at, end, context);
  }

  Function function;
};

template <class Context>
TreeBuilder& builder(const Context& context) {
  return x3::get<TreeBuilder>(context);
}

template <class Parser, class Context>
bool run(const Parser& parser, Cursor& at, Cursor end, const Context& context) {
  return parser.parse(at, end, context, x3::unused, x3::unused);
}

template <class Context>
void end_token(Cursor& at, Cursor end, const Context& context) {
  builder(context).note_token_end(at);
  x3::skip_over(at, end, context);
}

/// One character that passes the test, for use in a `leaf` or a skipper.
constexpr auto character(bool (*test)(char)) {
  return Custom([test](Cursor& at, Cursor end, const auto& /*context*/) {
    if (at == end || !test(*at)) return false;
    ++at;
    return true;
  });
}

/// Text from `open` to `close`, for use in a `leaf` or a skipper. If it is never closed, it does not match.
constexpr auto delimited(std::string_view open, std::string_view close) {
  return Custom([open, close](Cursor& at, Cursor end, const auto& /*context*/) {
    const std::string_view rest(at, end);
    const std::size_t closing = rest.starts_with(open) ? rest.find(close, open.size()) : std::string_view::npos;
    if (closing == std::string_view::npos) return false;
    at += closing + close.size();
    return true;
  });
}

/// This very text, which leaves no tree unless `kept`. A keyword does not match the start of a longer word.
constexpr auto token(std::string_view text, bool kept = false) {
  return Custom([text, kept](Cursor& at, Cursor end, const auto& context) {
    if (at == end || *at != text.front() || !std::string_view(at, end).starts_with(text)) return false;
    const Cursor after = at + text.size();
    if (after != end && continues_word(text.back()) && continues_word(*after)) return false;
    if (kept) builder(context).push_leaf(Kind::Symbol, at, after);
    at = after;
    end_token(at, end, context);
    return true;
  });
}

/// A token that leaves a Symbol.
constexpr auto symbol(std::string_view text) {
  return token(text, true);
}

/// A keyword of a language whose names are made of other characters than those of `word`.
constexpr auto whole_token(std::string_view text, bool (*continues_name)(char), bool kept = false) {
  return Custom([text, continues_name, kept](Cursor& at, Cursor end, const auto& context) {
    const bool goes_on = std::cmp_greater(end - at, text.size()) && continues_name(at[text.size()]);
    return !goes_on && run(token(text, kept), at, end, context);
  });
}

/// A tree for the characters that `spelling` matches, with nothing skipped between them.
template <class Parser>
constexpr auto leaf(Kind kind, const Parser& spelling) {
  return Custom([kind, spelling](Cursor& at, Cursor end, const auto& context) {
    const Cursor start = at;
    if (!run(spelling, at, end, x3::unused)) return false;
    builder(context).push_leaf(kind, start, at);
    end_token(at, end, context);
    return true;
  });
}

/// One tree for those of the subject, if it leaves at least `fewest`.
template <class Parser>
constexpr auto gather(Kind kind, std::string_view label, std::size_t fewest, const Parser& subject) {
  return Custom([kind, label, fewest, subject](Cursor& at, Cursor end, const auto& context) {
    TreeBuilder& trees = builder(context);
    const Cursor start = at;
    const std::size_t mark = trees.height();
    if (!run(subject, at, end, context)) {
      if (trees.height() != mark) trees.drop(mark);
      return false;
    }
    if (trees.height() >= mark + fewest) trees.reduce(mark, kind, label, start);
    return true;
  });
}

template <class Parser>
constexpr auto node(Kind kind, const Parser& subject) {
  return gather(kind, {}, 0, subject);
}

/// A node for two or more trees. A single one stays as it is.
template <class Parser>
constexpr auto chain(Kind kind, const Parser& subject) {
  return gather(kind, {}, 2, subject);
}

/// A Clause with this label.
template <class Parser>
constexpr auto labelled(std::string_view label, const Parser& subject) {
  return gather(Kind::Clause, label, 0, subject);
}

/// A Clause that starts with a keyword, which is its label.
template <class Parser>
constexpr auto clause(std::string_view keyword, const Parser& rest) {
  return labelled(keyword, token(keyword) >> rest);
}

/// The subject, or else the error "expected WHAT, but found ...", which may suggest one of the keywords.
template <class Parser>
constexpr auto expect(const Parser& subject, std::string_view what, std::span<const std::string> keywords = {}) {
  return Custom([subject, what, keywords](Cursor& at, Cursor end, const auto& context) {
    if (!run(subject, at, end, context)) builder(context).fail_expecting(at, what, keywords);
    return true;
  });
}

/// This token, or else an error.
constexpr auto expect(std::string_view text) {
  return Custom([text](Cursor& at, Cursor end, const auto& context) {
    if (!run(token(text), at, end, context)) builder(context).fail_expecting(at, cited(text), {});
    return true;
  });
}

/// One or more items. After a separator, `what` is expected.
template <class Item, class Separator>
constexpr auto separated(const Item& item, const Separator& separator, std::string_view what) {
  return item >> *(separator >> expect(item, what));
}

/// Every recursion of a grammar goes through this, which refuses to go deeper than `max_nesting`.
template <class Parser>
constexpr auto nested(const Parser& subject) {
  return Custom([subject](Cursor& at, Cursor end, const auto& context) {
    builder(context).enter_nesting(at);
    const bool matched = run(subject, at, end, context);
    builder(context).leave_nesting();
    return matched;
  });
}

constexpr auto word = leaf(Kind::Name, character(starts_word) >> *character(continues_word));
constexpr auto number = leaf(Kind::Number, +character(is_digit));
/// A Name in double quotes, with \" and \\ as escapes.
constexpr auto quoted = Custom([](Cursor& at, Cursor end, const auto& context) {
  if (at == end || *at != '"') return false;
  at = builder(context).push_quoted(at);
  end_token(at, end, context);
  return true;
});

/// For skippers.
constexpr auto blank = character([](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
constexpr auto rest_of_line = *character([](char c) { return c != '\n' && c != '\r'; });

/// The clause "file", with the trees that the grammar leaves. The grammar ends by expecting `x3::eoi`.
template <class Grammar, class Skipper>
Syntax parse(const Source& source, const Grammar& grammar, const Skipper& skipper, const Budget& budget) {
  TreeBuilder trees(source, budget);
  Cursor at = source.text().data();
  const Cursor end = at + source.text().size();
  const auto skipping = x3::make_context<x3::skipper_tag>(skipper);
  const auto context = x3::make_context<TreeBuilder>(trees, skipping);
  x3::skip_over(at, end, context);
  if (!run(grammar, at, end, context)) trees.fail(at, "cannot read this");
  return trees.finish();
}

}  // namespace flatacc::grammar
