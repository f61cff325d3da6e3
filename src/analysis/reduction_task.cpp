#include "analysis/reduction_task.hpp"

namespace flatacc {

std::unique_ptr<Task> reduction_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
