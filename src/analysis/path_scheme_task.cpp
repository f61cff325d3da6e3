#include "analysis/path_scheme_task.hpp"

namespace flatacc {

std::unique_ptr<Task> path_scheme_task(const TaskContext& /*context*/) {
  return nullptr;  // PLACEHOLDER
}

}  // namespace flatacc
