#include "analysis/live_task.hpp"

namespace flatacc {

std::unique_ptr<Task> live_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
