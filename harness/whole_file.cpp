#include "harness/whole_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

namespace shakedown {
namespace {

std::unexpected<std::string> failure(std::string_view action, const std::string& path, int error = errno) {
  return std::unexpected(fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(error)));
}

// Gives 0, or the error number.
int write_new_file(const std::string& path, std::string_view contents) {
  unlink(path.c_str());  // What is there may be a link.
  std::FILE* file = std::fopen(path.c_str(), "wbxe");
  if (file == nullptr) return errno;
  const bool written = contents.empty() || std::fwrite(contents.data(), contents.size(), 1, file) == 1;
  const int write_error = errno;
  if (std::fclose(file) != 0) return errno;
  return written ? 0 : write_error;
}

}  // namespace

std::expected<std::string, std::string> read_whole_file(const std::string& path, size_t limit) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return failure("read", path);
  std::string contents;
  std::array<char, 1 << 14> buffer;
  ssize_t count = 0;
  while (contents.size() <= limit && (count = read(descriptor, buffer.data(), buffer.size())) > 0) {
    contents.append(buffer.data(), count);
  }
  const int error = errno;
  close(descriptor);
  if (count < 0) return failure("read", path, error);
  return contents;
}

Done write_whole_file(const std::string& path, std::string_view contents) {
  const std::string partial = fmt::format("{}.{}.partial", path, getpid());
  int error = write_new_file(partial, contents);
  if (error == 0 && std::rename(partial.c_str(), path.c_str()) != 0) error = errno;
  if (error == 0) return {};
  unlink(partial.c_str());
  return failure("write", path, error);
}

Done make_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return failure("make the folder", path, error.value());
  return {};
}

bool leads_out(const std::string& name) {
  const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
  return path.empty() || path.is_absolute() || *path.begin() == "..";
}

std::expected<FolderLock, std::string> FolderLock::take(const std::string& folder, IfHeld if_held) {
  FolderLock lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.descriptor_ < 0) return failure("open", folder);
  while (flock(lock.descriptor_, if_held == IfHeld::kWait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return std::unexpected(fmt::format("{} is in use by another process", folder));
    if (errno != EINTR) return failure("lock", folder);
  }
  return lock;
}

FolderLock::FolderLock(FolderLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace shakedown
