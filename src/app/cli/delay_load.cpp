// Opens a library at the first call of it: see src/package/delay_load.cmake.
#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <mutex>
#include <new>
#include <stdexcept>

#include "base/memory.hpp"

namespace {

/// A child that was forked in the middle of `dlopen` could open nothing itself.
std::mutex opening;
[[maybe_unused]] const int fork_waits =
    pthread_atfork([] { opening.lock(); }, [] { opening.unlock(); }, [] { opening.unlock(); });

}  // namespace

/// As src/package/stubs.S.in lays it out.
struct Slot {
  std::atomic<void*> address;
  const char* library;
  const char* function;
};

extern "C" void* flatacc_bind(Slot& slot) {
  const std::lock_guard lock(opening);
  void* library = dlopen(slot.library, RTLD_LAZY);
  if (library == nullptr && flatacc::address_space_limit()) throw std::bad_alloc();
  void* address = library != nullptr ? dlsym(library, slot.function) : nullptr;
  if (address == nullptr) throw std::runtime_error(dlerror());
  return slot.address = address;
}
