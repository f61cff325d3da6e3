#include "analysis/bounds_task.hpp"
#include "report/sections.hpp"

namespace flatacc {

std::string section_text(const BoundsResult& /*section*/, const Model& /*model*/, const Budget& /*budget*/) {
  return "";  // PLACEHOLDER
}

void add_json(const BoundsResult& /*section*/, const JsonWriter& /*writer*/, nlohmann::ordered_json& /*json*/) {}

}  // namespace flatacc
