#pragma once

#include "reach/engines.hpp"

namespace flatacc {

std::vector<Engine> verdict_engines();

}  // namespace flatacc
