// The library is built once for programs with sanitizers and without, so it looks for their runtimes as it runs.

#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-redundant-declaration)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(const volatile void* bytes, size_t size);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(const volatile void* bytes, size_t size);
[[gnu::weak, gnu::visibility("default")]] void __lsan_register_root_region(const void* bytes, size_t size);
[[gnu::weak, gnu::visibility("default")]] void __msan_unpoison(const volatile void* bytes, size_t size);
[[gnu::weak, gnu::visibility("default")]] void __msan_scoped_disable_interceptor_checks();
[[gnu::weak, gnu::visibility("default")]] void __msan_scoped_enable_interceptor_checks();
}
// NOLINTEND(bugprone-reserved-identifier, readability-redundant-declaration)

namespace shakedown::ralloc {

inline bool has_address_sanitizer() { return __asan_poison_memory_region != nullptr; }

inline void poison(const void* bytes, size_t size) {
  if (has_address_sanitizer()) __asan_poison_memory_region(bytes, size);
}

inline void unpoison(const void* bytes, size_t size) {
  if (has_address_sanitizer()) __asan_unpoison_memory_region(bytes, size);
}

// MemorySanitizer does not see the library's stores, and would take what they wrote for uninitialised.
inline void show_written(const void* bytes, size_t size) {
  if (__msan_unpoison != nullptr) __msan_unpoison(bytes, size);
}

// For the same reason, it is not to judge what the library gives to the C library while one of these lives.
class OwnWork {
 public:
  OwnWork() {
    if (__msan_unpoison != nullptr) __msan_scoped_disable_interceptor_checks();
  }
  ~OwnWork() {
    if (__msan_unpoison != nullptr) __msan_scoped_enable_interceptor_checks();
  }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
};

}  // namespace shakedown::ralloc
