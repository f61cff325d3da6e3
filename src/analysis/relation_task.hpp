#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct RelationResult {};

/// Null unless the request asks for it.
std::unique_ptr<Task> relation_task(const TaskContext& context);

}  // namespace flatacc
