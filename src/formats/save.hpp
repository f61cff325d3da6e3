#pragma once

#include "model/document.hpp"
#include "runtime/budget.hpp"

namespace flatacc {

/// The text of a document in the format that the extension of `path` names; .ca if `path` is empty or "-".
/// Throws `InputError` if that format cannot express the document.
std::string document_text(const Document& document, const std::string& path, const Budget& budget);
/// A line for standard error, if that text holds the model but not all else that the document states.
std::optional<std::string> omission_warning(const Document& document, const std::string& path);

}  // namespace flatacc
