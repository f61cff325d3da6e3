#include "cli/request.hpp"

#include <fmt/format.h>

#include "runtime/errors.hpp"

namespace flatacc::cli {

Request make_request(const Options& options, const Document& document, const Budget& budget) {
  Request request{.post_star = options.post_star, .engine = options.engine, .seed = options.seed};
  if (options.check && document.properties.empty()) {
    throw InputError(fmt::format("{}: error: --check needs a property, and the model has none", options.model));
  }
  if (options.check || !options.has_task) request.properties = document.properties;
  if (!options.has_task && document.properties.empty()) request.post_star = true;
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
  return request;
}

}  // namespace flatacc::cli
