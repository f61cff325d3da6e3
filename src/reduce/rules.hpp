// Each function makes one pass over the net, with those of its rules that keep the purpose.
#pragma once

#include "reduce/working_net.hpp"

namespace flatacc::reducing {

void remove_dead_transitions(WorkingNet& net, const Purpose& purpose);
void remove_irrelevant_parts(WorkingNet& net, const Purpose& purpose);
void remove_self_loop_places(WorkingNet& net, const Purpose& purpose);
void remove_self_loop_transitions(WorkingNet& net, const Purpose& purpose);
void fuse_parallel_places(WorkingNet& net, const Purpose& purpose);
void fuse_parallel_transitions(WorkingNet& net, const Purpose& purpose);
void fuse_in_series(WorkingNet& net, const Purpose& purpose);

}  // namespace flatacc::reducing
