#include "analysis/ltl_task.hpp"

namespace flatacc {

std::unique_ptr<Task> ltl_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
