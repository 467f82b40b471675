#include "core/support/assert.h"

#include <fmt/core.h>

#include <cstdlib>

namespace shakedown {

void fail(const char* what, std::source_location where) {
  fmt::print(stderr, "{}:{}: assertion failed: {}\n", where.file_name(), where.line(), what);
  std::abort();
}

}  // namespace shakedown
