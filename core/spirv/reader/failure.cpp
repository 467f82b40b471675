#include "core/spirv/reader/failure.h"

namespace shakedown::spirv::reader {

void throw_failure(Rejection::Kind kind, fmt::string_view format, fmt::format_args arguments) {
  throw Failure({kind, fmt::vformat(format, arguments)});
}

}  // namespace shakedown::spirv::reader
