#include "grammar/tree_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace flatacc::grammar {
namespace {

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80U;
}

/// The word, the character or the run of non-ASCII bytes at the start of a text.
std::string_view first_token(std::string_view text) {
  if (text.empty()) return text;
  if (continues_word(text.front())) return {text.begin(), std::ranges::find_if_not(text, continues_word)};
  return is_ascii(text.front()) ? text.substr(0, 1)
                                : std::string_view(text.begin(), std::ranges::find_if(text, is_ascii));
}

std::string describe_token(std::string_view token) {
  if (token.empty()) return "the end of the text";
  if (!is_ascii(token.front())) return cited(token) + ", which is not ASCII";
  if (token.front() < ' ') return fmt::format("the control character {:#04x}", static_cast<int>(token.front()));
  return cited(token);
}

}  // namespace

void TreeBuilder::push_leaf(Syntax::Kind kind, Cursor start, Cursor end) {
  budget_.spend();
  stack_.push_back({kind, offset(start), std::string(start, end), {}});
}

Cursor TreeBuilder::push_quoted(Cursor start) {
  const std::string_view rest = source_.text().substr(offset(start));
  push_leaf(Syntax::Kind::Name, start, start);
  for (std::size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == '"') return start + i + 1;
    if (rest[i] == '\\') {
      ++i;
      const bool known = i < rest.size() && (rest[i] == '"' || rest[i] == '\\');
      if (!known) fail(start + i - 1, R"(the only escapes are \" and \\)");
    }
    stack_.back().text += rest[i];
  }
  fail(start, "this double quote is never closed");
}

void TreeBuilder::reduce(std::size_t mark, Syntax::Kind kind, std::string_view label, Cursor start) {
  const auto first = stack_.begin() + static_cast<std::ptrdiff_t>(mark);
  std::vector<Syntax> children(std::make_move_iterator(first), std::make_move_iterator(stack_.end()));
  drop(mark);
  stack_.push_back({kind, offset(start), std::string(label), std::move(children)});
}

void TreeBuilder::drop(std::size_t mark) {
  stack_.resize(mark);
}

Syntax TreeBuilder::finish() {
  return {Syntax::Kind::Clause, 0, "file", std::move(stack_)};
}

void TreeBuilder::enter_nesting(Cursor at) {
  if (++depth_ > max_nesting) fail(at, fmt::format("nested more than {} deep, which is the limit", max_nesting));
}

void TreeBuilder::fail(Cursor at, std::string_view cause) const {
  source_.fail(offset(at), cause);
}

void TreeBuilder::fail_expecting(Cursor at, std::string_view what, std::span<const std::string> keywords) const {
  const std::string_view found = first_token(source_.text().substr(offset(at)));
  // Punctuation that is missing at the end of a line is reported there, not at whatever follows.
  const bool follows_line = token_end_ != nullptr && token_end_ < at && (found.empty() || what.starts_with('\'')) &&
                            source_.line_number(offset(token_end_)) != source_.line_number(offset(at));
  const std::string hint = suggestion(found, keywords);
  fail(follows_line && hint.empty() ? token_end_ : at,
       fmt::format("expected {}, but found {}{}", what, describe_token(found), hint));
}

}  // namespace flatacc::grammar
