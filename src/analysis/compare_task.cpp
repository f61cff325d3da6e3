#include "analysis/compare_task.hpp"

namespace flatacc {

std::unique_ptr<Task> compare_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
