#include "report/json.hpp"

#include <nlohmann/json.hpp>

#include "formats/smt_names.hpp"
#include "presburger/smtlib.hpp"

namespace flatacc {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;

/// An ordered object looks through all its keys at each insertion, so large ones are appended to directly.
void append(Json& object, const std::string& key, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(key, std::move(value));
}

const char* name_of(Precision precision) {
  return precision == Precision::Exact ? "exact" : precision == Precision::Under ? "under" : "over";
}

const char* name_of(Verdict verdict) {
  return verdict == Verdict::Holds ? "holds" : verdict == Verdict::Violated ? "violated" : "unknown";
}

class JsonWriter {
 public:
  explicit JsonWriter(const Model& model) : model_(model), names_(smt_names(model)) {}

  Json write(const Result& result) const {
    Json json = {{"schema", schema}, {"variables", variable_names(model_)}, {"locations", model_.locations}};
    if (!names_.substitutes.empty()) json["smt2_names"] = names_.substitutes;
    if (result.post_star) json["post_star"] = write(*result.post_star);
    if (result.pre_star) json["pre_star"] = write(*result.pre_star);
    json["properties"] = Json::array();
    for (const PropertyResult& property : result.properties) json["properties"].push_back(write(property));
    return json;
  }

 private:
  Json write(const Approximation& approximation) const {
    Json terms = Json::object();
    for (Location location = 0; location < model_.locations.size(); ++location) {
      append(terms, model_.locations[location], to_smtlib(approximation.set[location], names_.symbols));
    }
    return {{"precision", name_of(approximation.precision)},
            {"smt2", std::move(terms)},
            {"engine", approximation.origin.engine},
            {"argument", approximation.origin.argument}};
  }

  Json write(const SetResult& set) const {
    Json json = write(set.best);
    if (!set.reason.empty()) json["reason"] = set.reason;
    if (set.other) json["other_bound"] = write(*set.other);
    return json;
  }

  Json write(const PropertyResult& property) const {
    Json json = {{"name", property.name}, {"verdict", name_of(property.verdict)}};
    if (property.verdict == Verdict::Unknown) {
      json["reason"] = property.reason;
    } else {
      json["engine"] = property.origin.engine;
      json["argument"] = property.origin.argument;
    }
    if (property.vacuous) json["vacuous"] = true;
    if (property.witness) json["witness"] = write(*property.witness);
    return json;
  }

  Json write(const Witness& witness) const {
    return {{"start", write(witness.start)}, {"steps", write(witness.steps)}, {"end", write(witness.end)}};
  }

  Json write(const Configuration& configuration) const {
    Json values = Json::object();
    for (Var x = 0; x < model_.dimension(); ++x) {
      append(values, model_.variables[x].name, configuration.values[x].to_string());
    }
    return {{"location", model_.locations[configuration.location]}, {"values", std::move(values)}};
  }

  Json write(const std::vector<Step>& steps) const {
    Json list = Json::array();
    for (const Step& step : steps) {
      Json json = {{"word", Json::array()}, {"times", step.times.to_string()}};
      for (const TransitionId letter : step.word) json["word"].push_back(model_.transitions[letter].name);
      for (const auto& [x, value] : step.choices) json["choices"][model_.variables[x].name] = value.to_string();
      list.push_back(std::move(json));
    }
    return list;
  }

  const Model& model_;
  SmtNames names_;
};

}  // namespace

std::string json_report(const Model& model, const Result& result, bool with_time) {
  Json json = JsonWriter(model).write(result);
  if (with_time) json["seconds"] = result.seconds;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace flatacc
