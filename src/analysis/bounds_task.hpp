#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct BoundsResult {};

/// Null unless the request asks for it.
std::unique_ptr<Task> bounds_task(const TaskContext& context);

}  // namespace flatacc
