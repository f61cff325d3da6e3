#include "analysis/relation_task.hpp"

namespace flatacc {

std::unique_ptr<Task> relation_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
