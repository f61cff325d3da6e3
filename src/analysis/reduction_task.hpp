#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct ReductionResult {};

/// Null unless the request asks for it.
std::unique_ptr<Task> reduction_task(const TaskContext& context);

}  // namespace flatacc
