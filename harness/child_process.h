// What the places that start a process share.

#pragma once

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <string>
#include <vector>

namespace shakedown {

inline constexpr int kCannotExecute = 127;  // As a shell exits.

// As exec takes them, with a null at the end.
inline std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

inline size_t resident_bytes(pid_t process) {
  size_t pages = 0;
  size_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages >> resident_pages;
  return resident_pages * getpagesize();
}

// Ends a child and the group that it leads, which may hold a sanitizer's symbolizer too. Gives its status from waitpid.
inline int kill_with_group(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);  // A child that has only just been forked has no group yet.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace shakedown
