#pragma once

#include "analysis/task.hpp"

namespace flatacc {

struct StrategyResult {};

/// Null unless the request asks for it.
std::unique_ptr<Task> strategy_task(const TaskContext& context);

}  // namespace flatacc
