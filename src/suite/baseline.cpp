#include "suite/baseline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "formats/ca_names.hpp"
#include "formats/load.hpp"
#include "report/json_writer.hpp"
#include "report/sections.hpp"
#include "runtime/atomic_file.hpp"
#include "runtime/errors.hpp"

namespace flatacc::suite {
namespace {

constexpr const char* format_name = "flatacc baseline";
constexpr int format_version = 1;

[[noreturn]] void refuse(const std::string& path, std::string_view cause) {
  throw InputError(fmt::format("{}: error: {}; move it away to record a new one", path, cause));
}

}  // namespace

std::optional<Baseline> load_baseline(const std::string& path, const Budget& budget) {
  if (!std::filesystem::exists(std::filesystem::symlink_status(path))) return std::nullopt;
  Json json = Json::parse(read_file(path, budget), nullptr, false);
  if (!json.is_object() || json["format"] != format_name) refuse(path, "this is not a baseline that flatacc wrote");
  if (json["version"] != format_version) {
    refuse(path, fmt::format("this flatacc reads baselines of version {} only", format_version));
  }
  try {
    Baseline baseline;
    json["sets"].get_to(baseline.sets);
    json["values"].get_to(baseline.values);
    return baseline;
  } catch (const Json::exception&) {
    refuse(path, "its 'sets' or its 'values' are damaged");
  }
}

void save_baseline(const std::string& path, const Baseline& baseline) {
  const Json json = {
      {"format", format_name}, {"version", format_version}, {"sets", baseline.sets}, {"values", baseline.values}};
  write_file_atomically(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::map<std::string, std::string> exact_values(const Model& model, const Result& result) {
  std::map<std::string, std::string> values;
  for (const PropertyResult& property : result.properties) {
    if (!property.value.empty()) values.emplace("the bound " + ca_name(property.name), property.value);
  }
  const JsonWriter writer(model);
  Json json = Json::object();
  if (result.count) add_json(*result.count, writer, json);
  // A count in terms of parameters has many spellings.
  const std::string count = json.value("count", "");
  if (count == "infinite" || Integer::parse(count)) values.emplace("the count", count);
  if (result.strategy) add_json(*result.strategy, writer, json);
  if (result.strategy && json["strategy"]["finished"] == true && !json["branches"].empty()) {
    values.emplace("the branches", fmt::to_string(fmt::join(json["branches"].get<std::vector<std::string>>(), " ")));
  }
  return values;
}

}  // namespace flatacc::suite
