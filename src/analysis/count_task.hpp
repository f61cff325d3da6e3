#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct CountResult {};

/// Null unless the request asks for it.
std::unique_ptr<Task> count_task(const TaskContext& context);

}  // namespace flatacc
