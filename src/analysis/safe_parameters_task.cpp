#include "analysis/safe_parameters_task.hpp"

namespace flatacc {

std::unique_ptr<Task> safe_parameters_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
