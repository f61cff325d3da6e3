#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace flatacc {

/// How deep brackets and operators may nest. It bounds every recursion over a syntax tree.
constexpr std::size_t max_nesting = 1000;

/// A text that is being read, and the messages that point into it. An offset counts bytes of `text()`.
class Source {
 public:
  /// `text` outlives the source. A byte-order mark is dropped, and what is not 8-bit text is refused.
  Source(std::string name, std::string_view text);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  /// Throws an `InputError`: "file:line:column: error: cause", the line, and a caret.
  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const;
  /// One line, for `Document::warnings`.
  std::string warning(std::size_t offset, std::string_view cause) const;
  std::size_t line_number(std::size_t offset) const;

 private:
  std::size_t line_start(std::size_t offset) const;
  std::string position(std::size_t offset) const;

  std::string name_;
  std::string_view text_;
};

/// A piece of the user's text for a message: in single quotes, on one line, and shortened if it is long.
std::string cited(std::string_view text);
/// "; did you mean 'x'?" for the closest of the candidates, or nothing if none is close.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

}  // namespace flatacc
