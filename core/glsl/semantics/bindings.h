// Gives the interface the locations, sets, bindings and offsets that the source left out.

#pragma once

#include <cstdint>

#include "core/glsl/language.h"
#include "core/tree/shader.h"

namespace shakedown::glsl {

// OpenGL has no sets, and numbers each kind of resource by itself. These are where its resources go.
inline constexpr uint32_t kLooseUniformSet = 1;  // At binding 0.
inline constexpr uint32_t kAtomicCounterSet = 2;
inline constexpr uint32_t kFirstUniformBlockBinding = 100;
inline constexpr uint32_t kFirstSamplerBinding = 200;
inline constexpr uint32_t kFirstImageBinding = 300;

// How many locations an input or an output of this type takes.
uint64_t location_count(const Type& type);

// Whether the outermost dimension of an input or an output is over vertices.
bool is_per_vertex(Stage stage, const tree::Variable& variable);

// The variables come with the decorations that the source declared, and every atomic counter with its Offset.
void assign_bindings(tree::Shader& shader, Flavour flavour);

}  // namespace shakedown::glsl
