#pragma once

#include "reach/engines.hpp"

namespace flatacc {

std::vector<Engine> class_engines();

}  // namespace flatacc
