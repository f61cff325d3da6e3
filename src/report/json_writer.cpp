#include "report/json_writer.hpp"

#include "presburger/smtlib.hpp"

namespace flatacc {
namespace {

const char* name_of(Verdict verdict) {
  return verdict == Verdict::Holds ? "holds" : verdict == Verdict::Violated ? "violated" : "unknown";
}

}  // namespace

void append(Json& object, const std::string& key, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(key, std::move(value));
}

const char* name_of(Precision precision) {
  return precision == Precision::Exact ? "exact" : precision == Precision::Under ? "under" : "over";
}

Json JsonWriter::write(const Approximation& approximation) const {
  Json terms = Json::object();
  for (Location location = 0; location < model_.locations.size(); ++location) {
    append(terms, model_.locations[location], to_smtlib(approximation.set[location], names_.symbols));
  }
  return {{"precision", name_of(approximation.precision)},
          {"smt2", std::move(terms)},
          {"engine", approximation.origin.engine},
          {"argument", approximation.origin.argument}};
}

Json JsonWriter::write(const SetResult& set) const {
  Json json = write(set.best);
  if (!set.reason.empty()) json["reason"] = set.reason;
  if (set.other) json["other_bound"] = write(*set.other);
  return json;
}

Json JsonWriter::write(const PropertyResult& property) const {
  Json json = {{"name", property.name}};
  if (property.kind == Property::Kind::Bound) {
    json["value"] = property.verdict == Verdict::Unknown ? "unknown" : property.value;
  } else {
    json["verdict"] = name_of(property.verdict);
  }
  if (property.verdict == Verdict::Unknown) {
    json["reason"] = property.reason;
  } else {
    json["engine"] = property.origin.engine;
    json["argument"] = property.origin.argument;
  }
  if (property.vacuous) json["vacuous"] = true;
  if (property.witness) json["witness"] = write(*property.witness);
  if (property.loop) json["witness"]["loop"] = write(*property.loop);
  if (!property.remarks.empty()) json["remarks"] = property.remarks;
  return json;
}

Json JsonWriter::write(const Witness& witness) const {
  return {{"start", write(witness.start)}, {"steps", write(witness.steps)}, {"end", write(witness.end)}};
}

Json JsonWriter::write(const Configuration& configuration) const {
  Json values = Json::object();
  for (Var x = 0; x < model_.dimension(); ++x) {
    append(values, model_.variables[x].name, configuration.values[x].to_string());
  }
  return {{"location", model_.locations[configuration.location]}, {"values", std::move(values)}};
}

Json JsonWriter::write(const std::vector<Step>& steps) const {
  Json list = Json::array();
  for (const Step& step : steps) {
    Json json = {{"word", Json::array()}, {"times", step.times.to_string()}};
    for (const TransitionId letter : step.word) json["word"].push_back(model_.transitions[letter].name);
    for (const auto& [x, value] : step.choices) json["choices"][model_.variables[x].name] = value.to_string();
    list.push_back(std::move(json));
  }
  return list;
}

}  // namespace flatacc
