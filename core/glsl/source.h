// The text of a shader, places in it, and errors at those places.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/alloc/array.h"
#include "core/alloc/list.h"
#include "core/support/rejection.h"

namespace shakedown::glsl {

struct SourceFile : alloc::Link {
  alloc::Text path;
  alloc::Text text;
  uint32_t first_line = 1;  // A section of a script starts further down its file.

  void list_fields(alloc::Fields& fields) const {
    Link::list_fields(fields);
    fields.owns("path", path);
    fields.owns("text", text);
  }
};

// What comes out of a macro is at the place where the macro was used.
struct Location {
  const SourceFile* file = nullptr;
  uint32_t offset = 0;

  void list_as(alloc::Fields& fields, const char* name) const { fields.refers(name, file); }
};

// As clang puts it: "a.frag:3:7: error: ...", then the line, then a caret under the column.
std::string diagnostic(Location where, std::string_view message);

// The first error ends the work. parse() and compile() catch it.
struct Failure {
  Rejection rejection;
};

[[noreturn]] void error(Location where, std::string_view message);
[[noreturn]] void not_supported(Location where, std::string_view what);

}  // namespace shakedown::glsl
