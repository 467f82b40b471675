// Sizes past which a script is `unsupported`, and the work after which it is `inconclusive`.

#pragma once

#include <cstddef>
#include <cstdint>

namespace shakedown::piglit {

inline constexpr int kMaxWindowSide = 4096;
inline constexpr uint64_t kMaxBufferBytes = uint64_t{16} << 20;  // Of one buffer.
inline constexpr uint32_t kMaxBindingPoints = 96;
inline constexpr size_t kMaxSections = 4096;
inline constexpr size_t kMaxShadersInStage = 64;
inline constexpr size_t kMaxScriptTokens = size_t{1} << 19;      // In all its shaders, once they are preprocessed.
inline constexpr size_t kMaxScriptTokensMade = size_t{1} << 22;  // That the preprocessor makes on the way.
inline constexpr size_t kMaxCommands = size_t{1} << 18;
inline constexpr uint64_t kMaxWorkGroups = 1U << 22;  // In one dispatch.

// For one run of a script: the interpreter's steps, rows of pixels, and memory that is set aside.
inline constexpr uint64_t kScriptSteps = 200'000'000;

}  // namespace shakedown::piglit
