#include "analysis/count_task.hpp"

namespace flatacc {

std::unique_ptr<Task> count_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
