#include "reach/engines.hpp"

#include "explore/search.hpp"

namespace flatacc {

std::vector<Engine> reachability_engines() {
  return {
      {.name = "search", .run = search_breadth_first},
  };
}

}  // namespace flatacc
