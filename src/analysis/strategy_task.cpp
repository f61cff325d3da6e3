#include "analysis/strategy_task.hpp"

namespace flatacc {

std::unique_ptr<Task> strategy_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
