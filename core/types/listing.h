// What the printers of both IRs share: indented lines, notes under them, and a distinct name for each variable.

#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/types/notes.h"
#include "core/types/variable.h"

namespace shakedown {

class Listing {
 public:
  explicit Listing(const Notes* notes = nullptr) : notes_(notes) {}

  // The second variable of a name is "@name#1".
  const std::string& name(const Variable& variable);

  // The object's note, if it has one, goes under the next line.
  void note(const alloc::Object& object);

  void line(std::string_view text);
  void line(const alloc::Object& object, std::string_view text);
  void blank_line() { text_ += '\n'; }
  void indent() { ++depth_; }
  void outdent() { --depth_; }

  std::string take() { return std::move(text_); }

 private:
  const Notes* notes_;
  std::vector<std::string> pending_notes_;
  std::unordered_map<const Variable*, std::string> names_;
  std::unordered_map<std::string, unsigned> name_counts_;
  std::string text_;
  unsigned depth_ = 0;
};

}  // namespace shakedown
