// GLSL leaves some choices to the implementation, so two front ends may rightly make different programs of one text.
// This writes our choices into the text, after which they may not.
//
//   1.00000001                         =>   1.0                   a constant may be kept in a higher precision
//   #if 0xFFFFFFFF == -1 ... #endif    =>   the branch we take    directives compute as the host does
//   #ifdef GL_ARB_shader_clock ...     =>   the same              each implementation has its own extensions
//   buffer B { ... };                  =>   laid out as std140    in OpenGL, where the default is `shared`

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/glsl/front_end.h"

namespace shakedown::glsl {

struct SettledText {
  std::vector<std::string_view> choices;  // In a few words each. Empty if the shader leaves none.
  std::string text;                       // Preprocessed, but for #version and #extension.
};

Expected<SettledText> settle_text(const Source& source, const ParseOptions& options);

}  // namespace shakedown::glsl
