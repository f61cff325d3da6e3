#include "analysis/safe_parameters_task.hpp"
#include "report/sections.hpp"

namespace flatacc {

std::string section_text(const SafeParameters& /*section*/, const Model& /*model*/, const Budget& /*budget*/) {
  return "";  // PLACEHOLDER
}

void add_json(const SafeParameters& /*section*/, const JsonWriter& /*writer*/, nlohmann::ordered_json& /*json*/) {}

}  // namespace flatacc
