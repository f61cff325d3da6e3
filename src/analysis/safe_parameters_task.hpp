#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct SafeParameters {};

/// Null unless the request asks for it.
std::unique_ptr<Task> safe_parameters_task(const TaskContext& context);

}  // namespace flatacc
