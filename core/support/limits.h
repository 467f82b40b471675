// Sizes past which an input is `unsupported`. docs/limits.md lists them for users.

#pragma once

#include <cstddef>
#include <cstdint>

namespace shakedown::limits {

inline constexpr size_t kFileBytes = size_t{16} << 20;
inline constexpr uint32_t kIdBound = (1U << 22) - 1;  // SPIR-V's universal limit.
inline constexpr size_t kInstructions = 1U << 19;     // In a module, and in the IR before any pass.
inline constexpr size_t kEntryPoints = 256;
inline constexpr size_t kTypes = 10'000;  // Arrays and structs.
inline constexpr uint32_t kTypeDepth = 64;
inline constexpr uint32_t kTypeMembers = 1U << 16;      // In one type, nested ones included.
inline constexpr uint64_t kVariableScalars = 1U << 20;  // In one variable that is not a buffer.
inline constexpr uint32_t kControlFlowDepth = 256;
inline constexpr uint32_t kCallDepth = 64;
inline constexpr uint64_t kExpandedSize = 1U << 21;  // Instructions, and scalars of constants that are spelt out.
inline constexpr uint64_t kInlinedSize = 1U << 21;   // Instructions or nodes, if every call were inlined.

// These keep every instruction that is written within SPIR-V's 65,535 words.
inline constexpr uint32_t kConstantElements = 65'532;
inline constexpr uint32_t kStructMembers = 16'383;
inline constexpr size_t kGlobals = 1U << 15;
inline constexpr size_t kParameters = 1000;
inline constexpr size_t kJumps = 30'000;  // In one function.

inline constexpr uint32_t kExpressionDepth = 1000;  // Each operator of `a + b + c` is one level.
inline constexpr uint32_t kIncludeDepth = 64;
inline constexpr uint32_t kMacroDepth = 256;
inline constexpr size_t kTokens = size_t{1} << 19;          // In one unit, once it is preprocessed.
inline constexpr size_t kExpandedTokens = size_t{1} << 22;  // That the preprocessor makes on the way.

}  // namespace shakedown::limits
