#pragma once

#include "engine/findings.hpp"
#include "runtime/budget.hpp"

namespace flatacc {

/// Computes post* as a union of boxes, and runs into the targets that it meets. It returns at once for a backward
/// question or a model outside its fragment, and after a while if the boxes show no sign of ending.
void accelerate_boxes(Findings& findings, const Budget& budget);

}  // namespace flatacc
