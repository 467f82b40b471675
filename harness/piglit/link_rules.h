// What the parts of the linker share.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "harness/piglit/link.h"

namespace shakedown::piglit {

// Why something does not link, if it does not.
using Mismatch = std::optional<std::string>;

struct QualifierName {
  spv::Decoration decoration;
  std::string_view name;
};

inline bool is_block(const Variable& variable) { return variable.type->without_arrays().is_block; }

// What the program knows it by. For a block that is the block's name, and not the instance's.
inline std::string_view linked_name(const Variable& variable) {
  return is_block(variable) ? variable.type->without_arrays().name.view() : variable.name.view();
}

const tree::Variable* find_global(const tree::Shader& shader, Storage storage, std::string_view name);
const tree::Variable* find_built_in(const tree::Shader& shader, Storage storage, spv::BuiltIn built_in);

// Structs and blocks must have the same members, with the same names and `qualifiers`. Their own names do not count.
Mismatch compare_types(const Type& a, const Type& b, std::span<const QualifierName> qualifiers);
Mismatch compare_qualifiers(std::span<const Decoration> a, std::span<const Decoration> b,
                            std::span<const QualifierName> qualifiers);

// `language` is the program's.
Mismatch link_uniforms(std::span<const CompiledStage> stages, const glsl::Language& language);
Mismatch link_varyings(const tree::Shader& producer, const tree::Shader& consumer, const glsl::Language& language);

}  // namespace shakedown::piglit
