#include "safety/engines.hpp"

namespace flatacc {

std::vector<Engine> verdict_engines() {
  return {};  // PLACEHOLDER
}

}  // namespace flatacc
