#pragma once

#include <memory>

#include "analysis/task.hpp"

namespace flatacc {

/// post* and the safety properties, which share one race. The model and the request outlive the task.
std::unique_ptr<Task> forward_task(const Model& model, const Request& request);
std::unique_ptr<Task> pre_star_task(const Model& model, const Request& request);

/// The values of `Request::engine`.
std::vector<std::string> engine_names();

}  // namespace flatacc
