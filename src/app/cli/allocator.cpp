// The program's allocator: the usual one, but for a count of what each thread holds. GMP, isl, z3 and Spot all
// end in `malloc`, so the count includes them.
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#include "base/memory.hpp"

namespace {

/// A smaller block cannot fill before the watchdog has looked.
constexpr std::size_t large_block = std::size_t{4} << 20U;

struct Allocator {
  void* (*allocate)(std::size_t);
  void* (*allocate_zeroed)(std::size_t, std::size_t);
  void* (*resize)(void*, std::size_t);
  void (*release)(void*);
};
constinit Allocator usual{};
[[maybe_unused]] const bool is_announced = flatacc::accounts_are_kept = true;

template <class Function>
void look_up(Function& function, const char* name) {
  function = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

/// The first allocation comes before any constructor, and before any thread.
const Allocator& usual_allocator() {
  if (usual.allocate == nullptr) [[unlikely]] {
    // Before glibc 2.34, `dlsym` itself asks for a block, and does without if it gets none.
    usual.allocate_zeroed = [](std::size_t, std::size_t) -> void* { return nullptr; };
    usual.allocate = [](std::size_t) -> void* { return nullptr; };
    look_up(usual.release, "free");
    look_up(usual.resize, "realloc");
    look_up(usual.allocate, "malloc");
    look_up(usual.allocate_zeroed, "calloc");
  }
  return usual;
}

std::int64_t size_of(void* block) {
  return static_cast<std::int64_t>(malloc_usable_size(block));
}

/// To fault in its tables page by page is most of what a context of z3 costs, and much of what a search does.
void ask_for_huge_pages(void* block, std::size_t bytes) {
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(block) % static_cast<std::size_t>(getpagesize());
  madvise(static_cast<char*>(block) - into_page, bytes + into_page, MADV_HUGEPAGE);
}

void* counted(void* block) {
  const std::int64_t bytes = size_of(block);
  flatacc::account_for(bytes);
  if (std::cmp_greater_equal(bytes, large_block)) [[unlikely]]
    ask_for_huge_pages(block, static_cast<std::size_t>(bytes));
  return block;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" void* malloc(std::size_t bytes) noexcept {
  return counted(usual_allocator().allocate(bytes));
}

extern "C" void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return counted(usual_allocator().allocate_zeroed(count, bytes));
}

extern "C" void* realloc(void* block, std::size_t bytes) noexcept {
  const std::int64_t before = size_of(block);
  void* resized = usual_allocator().resize(block, bytes);
  if (resized != nullptr || bytes == 0) flatacc::account_for(-before);
  return counted(resized);
}

extern "C" void free(void* block) noexcept {
  flatacc::account_for(-size_of(block));
  usual_allocator().release(block);
}

/// Only C++ is ever refused a block, as the libraries in C do not all survive that.
void* operator new(std::size_t bytes) {
  void* block = bytes < large_block || flatacc::may_allocate(bytes) ? malloc(bytes) : nullptr;
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept {
  free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  free(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
