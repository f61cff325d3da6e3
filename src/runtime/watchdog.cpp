#include "runtime/watchdog.hpp"

#include <unistd.h>

#include <fstream>

namespace flatacc {
namespace {

constexpr std::chrono::milliseconds tick(4);
// The alarm rings early, as memory keeps growing until every engine has noticed it.
constexpr double usable_share_of_memory = 0.9;

double resident_megabytes() {
  std::ifstream statistics("/proc/self/statm");
  double total_pages = 0;
  double resident_pages = 0;
  statistics >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

}  // namespace

void Watchdog::start() {
  const std::lock_guard lock(mutex_);
  if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& token) { watch(token); });
}

void Watchdog::add(const Task* task) {
  start();
  const std::lock_guard lock(mutex_);
  tasks_.push_back(task);
}

void Watchdog::remove(const Task* task) {
  const std::lock_guard lock(mutex_);
  std::erase(tasks_, task);
}

void Watchdog::run_tasks() {
  const std::lock_guard lock(mutex_);
  for (const Task* task : tasks_) (*task)();
}

double Watchdog::now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

void Watchdog::raise(StopReason reason) {
  StopReason none = StopReason::None;
  alarm_.compare_exchange_strong(none, reason);
}

void Watchdog::watch(const std::stop_token& token) {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      if (wake_.wait_for(lock, token, tick, [&] { return token.stop_requested(); })) return;
    }
    last_tick_ = now();
    if (limits_.interrupt != nullptr && *limits_.interrupt) raise(StopReason::Interrupted);
    if (limits_.megabytes > 0 &&
        resident_megabytes() > usable_share_of_memory * static_cast<double>(limits_.megabytes)) {
      raise(StopReason::MemoryLimit);
    }
    run_tasks();
  }
}

}  // namespace flatacc
