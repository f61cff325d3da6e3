#include "analysis/classes_task.hpp"

namespace flatacc {

std::unique_ptr<Task> classes_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
