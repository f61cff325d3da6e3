#include "analysis/bounds_task.hpp"

namespace flatacc {

std::unique_ptr<Task> bounds_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
