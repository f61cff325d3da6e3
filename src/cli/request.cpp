#include "cli/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/property_file.hpp"
#include "model/semantics.hpp"
#include "runtime/errors.hpp"

namespace flatacc::cli {

Request make_request(const Options& options, const Document& document, const Budget& budget) {
  Request request = options.request;
  request.path_scheme = request.path_scheme || options.flatten;
  request.strategy = !options.has_task && document.strategy;
  if (options.check && document.properties.empty()) {
    throw InputError(fmt::format("{}: error: --check needs a property, and the model has none", options.model));
  }
  const bool by_default = !options.has_task && !request.strategy;
  if (options.check || by_default) request.properties = document.properties;
  if (by_default && document.properties.empty()) request.post_star = true;
  if (options.pre_star) request.pre_star = read_condition(document, *options.pre_star, "--pre-star", budget);

  const auto add = [&](const std::vector<std::string>& formulas, const std::string& stem, Property::Kind kind) {
    for (std::size_t i = 0; i < formulas.size(); ++i) {
      Property property{.name = stem + std::to_string(i + 1), .kind = kind};
      if (kind == Property::Kind::Ltl) {
        property.ltl = read_ltl(document, formulas[i], "--" + stem, budget);
      } else {
        property.condition = read_condition(document, formulas[i], "--" + stem, budget);
      }
      request.properties.push_back(std::move(property));
    }
  };
  add(options.never, "never", Property::Kind::Never);
  add(options.reachable, "reachable", Property::Kind::Reachable);
  add(options.ltl, "ltl", Property::Kind::Ltl);
  for (const std::string& path : options.property_files) {
    std::ranges::move(load_properties(path, document, budget), std::back_inserter(request.properties));
  }
  if (options.deadlock) {
    request.properties.push_back({.name = "deadlock_free", .condition = deadlocks(document.model, budget)});
  }
  if (request.safe_parameters && request.properties.empty()) request.properties = document.properties;
  return request;
}

}  // namespace flatacc::cli
