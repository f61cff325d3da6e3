#include "app/cli/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "app/cli/exit_code.hpp"
#include "base/memory.hpp"

namespace flatacc::cli {
namespace {

/// glibc reserves 64 MB of addresses for each arena, and by default gives each thread its own.
constexpr std::size_t addresses_for_an_arena = std::size_t{1} << 30U;

std::atomic<bool> interrupted = false;

/// Each is opened the wrong way round, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

/// GMP and BuDDy abort when an allocation fails, and z3 and isl do not check every one. Any other crash stays a crash.
void exit_if_out_of_memory(int signal) {
  if (errno == ENOMEM) {
    constexpr std::string_view message = "flatacc: no answer: a library ran out of memory\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    std::_Exit(static_cast<int>(ExitCode::Unknown));
  }
  std::raise(signal);
}

void handle_once(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void prepare_process() {
  occupy_closed_streams();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (const std::optional<std::size_t> limit = address_space_limit()) {
    mallopt(M_ARENA_MAX, 1 + static_cast<int>(*limit / addresses_for_an_arena));
    for (const int signal : {SIGABRT, SIGSEGV}) handle_once(signal, exit_if_out_of_memory);
  }
}

const std::atomic<bool>& catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) handle_once(signal, [](int) { interrupted = true; });
  return interrupted;
}

void release_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
}

}  // namespace flatacc::cli
