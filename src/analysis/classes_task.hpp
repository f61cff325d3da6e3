#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct Classification {};

/// Null unless the request asks for it.
std::unique_ptr<Task> classes_task(const TaskContext& context);

}  // namespace flatacc
