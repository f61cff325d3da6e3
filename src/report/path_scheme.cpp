#include "analysis/path_scheme_task.hpp"
#include "report/sections.hpp"

namespace flatacc {

std::string section_text(const PathSchemeResult& /*section*/, const Model& /*model*/, const Budget& /*budget*/) {
  return "";  // PLACEHOLDER
}

void add_json(const PathSchemeResult& /*section*/, const JsonWriter& /*writer*/, nlohmann::ordered_json& /*json*/) {}

}  // namespace flatacc
