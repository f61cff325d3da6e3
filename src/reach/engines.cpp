#include "reach/engines.hpp"

#include "accelerate/accelerate.hpp"
#include "boxes/boxes.hpp"
#include "descent/descent.hpp"
#include "explore/search.hpp"

namespace flatacc {

std::vector<Engine> reachability_engines() {
  return {
      {.name = "boxes", .run = accelerate_boxes},
      {.name = "search", .run = search_breadth_first},
      {.name = "descent", .run = [](Findings& findings, const Budget& budget) { descend(findings, budget); }},
      {.name = "accelerate", .run = accelerate, .finds = Engine::Finds::SetsBothWays},
      {.name = "accelerate", .run = accelerate_from_targets, .finds = Engine::Finds::TargetsOnly},
  };
}

}  // namespace flatacc
