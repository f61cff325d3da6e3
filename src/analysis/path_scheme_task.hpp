#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct PathSchemeResult {};

/// Null unless the request asks for it.
std::unique_ptr<Task> path_scheme_task(const TaskContext& context);

}  // namespace flatacc
