#pragma once

#include "analysis/task.hpp"
#include "flatness/classes.hpp"

namespace flatacc {

/// Every class if the request asks for them, and the structural ones if it has another question. Otherwise null.
std::unique_ptr<Task> classes_task(const TaskContext& context);

}  // namespace flatacc
