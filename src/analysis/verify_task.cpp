#include "analysis/verify_task.hpp"

namespace flatacc {

std::unique_ptr<Task> verify_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
