#include "flatness/engines.hpp"

namespace flatacc {

std::vector<Engine> class_engines() {
  return {};  // PLACEHOLDER
}

}  // namespace flatacc
