#include "analysis/strategy_task.hpp"
#include "report/sections.hpp"

namespace flatacc {

std::string section_text(const StrategyResult& /*section*/, const Model& /*model*/, const Budget& /*budget*/) {
  return "";  // PLACEHOLDER
}

void add_json(const StrategyResult& /*section*/, const JsonWriter& /*writer*/, nlohmann::ordered_json& /*json*/) {}

}  // namespace flatacc
