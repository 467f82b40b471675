// Memory that a forked child shares with its parent, and that is still there if the child crashes.

#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace shakedown {

// No constructor of T is run: it starts as zeros. It may be large, as a page costs nothing until it is touched.
template <class T>
class SharedMemory {
 public:
  SharedMemory()
      : object_(static_cast<T*>(
            mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    if (object_ == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  }
  ~SharedMemory() { munmap(object_, sizeof(T)); }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  T* object_;
};

}  // namespace shakedown
