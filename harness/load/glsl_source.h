// What our own front end needs from the harness: the user's macros, and the files that a shader includes.

#pragma once

#include "core/glsl/front_end.h"
#include "harness/load/load.h"

namespace shakedown {

glsl::ParseOptions parse_options(Stage stage, glsl::Flavour flavour, const LoadOptions& options);

}  // namespace shakedown
