#include "reach/engines.hpp"

#include "boxes/boxes.hpp"
#include "explore/search.hpp"

namespace flatacc {

std::vector<Engine> reachability_engines() {
  return {
      {.name = "boxes", .run = accelerate_boxes},
      {.name = "search", .run = search_breadth_first},
  };
}

}  // namespace flatacc
