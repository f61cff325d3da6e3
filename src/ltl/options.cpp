#include "ltl/options.hpp"

namespace flatacc {

std::vector<std::string> ltl_engine_names() {
  return {"auto"};  // PLACEHOLDER
}

std::vector<std::string> ltl_technique_names() {
  return {};
}

}  // namespace flatacc
