// Reading and writing files in one piece.

#pragma once

#include <expected>
#include <string>
#include <string_view>

namespace shakedown {

// Each error names the path and the cause.
using Done = std::expected<void, std::string>;

// Stops soon after `limit` bytes, so that a caller with a limit need not hold a huge file to refuse it.
std::expected<std::string, std::string> read_whole_file(const std::string& path, size_t limit = std::string::npos);

// Writes beside `path` and then renames, so that nobody ever sees half a file.
Done write_whole_file(const std::string& path, std::string_view contents);

// With any parents that it lacks.
Done make_folder(const std::string& path);

// Whether a name, taken from any folder, is outside it. Links are not followed.
bool leads_out(const std::string& name);

// Keeps other holders of a FolderLock out of a folder while it lives.
class FolderLock {
 public:
  enum class IfHeld : bool { kWait, kFail };

  static std::expected<FolderLock, std::string> take(const std::string& folder, IfHeld if_held);

  FolderLock(FolderLock&& other) noexcept;
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  explicit FolderLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace shakedown
