// The names of the functions on textures, and what each says of its parameters.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/glsl/language.h"
#include "core/ssa/image.h"

namespace shakedown::glsl::built_ins {

struct TextureFunction {
  enum Flag : uint8_t {
    kProj = 1 << 0,
    kLod = 1 << 1,
    kGrad = 1 << 2,
    kOffset = 1 << 3,
    kOffsets = 1 << 4,
    kClamp = 1 << 5,
    kSparse = 1 << 6,
  };

  ssa::ImageOp op;
  uint8_t flags = 0;

  // A name from before GLSL 1.30 takes one type of sampler, which it spells.
  struct Sampler {
    spv::Dim dimension;
    bool is_arrayed = false;
    bool is_shadow = false;
  };
  std::optional<Sampler> only_for = {};

  bool has(unsigned any_of) const { return (flags & any_of) != 0; }
  bool has_implicit_lod() const { return op == ssa::ImageOp::kSample && !has(kLod | kGrad); }
};

// Nothing unless the language has it, in its stage.
std::optional<TextureFunction> find_texture_function(std::string_view name, const Language& language);

}  // namespace shakedown::glsl::built_ins
