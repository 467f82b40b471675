#include "core/glsl/built_ins/functions/texture_names.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/glsl/built_ins/functions/families.h"

namespace shakedown::glsl::built_ins {
namespace {

using enum Extension;
using enum TextureFunction::Flag;
using ssa::ImageOp;

struct TextureName {
  std::string_view name;
  Since since;
  ImageOp op;
  uint8_t flags = 0;
};

constexpr Since kFetching = {130, 300, {ARB_texture_multisample}};
constexpr Since kGathering = {400, 310, {ARB_texture_gather, ARB_gpu_shader5}};
constexpr Since kSparseTextures = {.extensions = {ARB_sparse_texture2}};
constexpr Since kLodClamps = {.extensions = {ARB_sparse_texture_clamp}};

// clang-format off
constexpr auto kTextureNames = std::to_array<TextureName>({
    {"texture",                         kSince130,       ImageOp::kSample},
    {"textureOffset",                   kSince130,       ImageOp::kSample, kOffset},
    {"textureLod",                      kSince130,       ImageOp::kSample, kLod},
    {"textureLodOffset",                kSince130,       ImageOp::kSample, kLod | kOffset},
    {"textureGrad",                     kSince130,       ImageOp::kSample, kGrad},
    {"textureGradOffset",               kSince130,       ImageOp::kSample, kGrad | kOffset},
    {"textureProj",                     kSince130,       ImageOp::kSample, kProj},
    {"textureProjOffset",               kSince130,       ImageOp::kSample, kProj | kOffset},
    {"textureProjLod",                  kSince130,       ImageOp::kSample, kProj | kLod},
    {"textureProjLodOffset",            kSince130,       ImageOp::kSample, kProj | kLod | kOffset},
    {"textureProjGrad",                 kSince130,       ImageOp::kSample, kProj | kGrad},
    {"textureProjGradOffset",           kSince130,       ImageOp::kSample, kProj | kGrad | kOffset},
    {"texelFetch",                      kFetching,       ImageOp::kFetch},
    {"texelFetchOffset",                kSince130,       ImageOp::kFetch,  kOffset},
    {"textureGather",                   kGathering,      ImageOp::kGather},
    {"textureGatherOffset",             kGathering,      ImageOp::kGather, kOffset},
    {"textureGatherOffsets",            {400, 320, {ARB_gpu_shader5}}, ImageOp::kGather, kOffsets},

    {"textureSize",                     kFetching,                                         ImageOp::kQuerySize},
    {"textureQueryLod",                 {400, kNever, {ARB_texture_query_lod}},            ImageOp::kQueryLod},
    {"textureQueryLOD",                 {kNever, kNever, {ARB_texture_query_lod}},         ImageOp::kQueryLod},
    {"textureQueryLevels",              {430, kNever, {ARB_texture_query_levels}},         ImageOp::kQueryLevels},
    {"textureSamples",                  {450, kNever, {ARB_shader_texture_image_samples}}, ImageOp::kQuerySamples},

    {"sparseTextureARB",                kSparseTextures, ImageOp::kSample, kSparse},
    {"sparseTextureOffsetARB",          kSparseTextures, ImageOp::kSample, kSparse | kOffset},
    {"sparseTextureLodARB",             kSparseTextures, ImageOp::kSample, kSparse | kLod},
    {"sparseTextureLodOffsetARB",       kSparseTextures, ImageOp::kSample, kSparse | kLod | kOffset},
    {"sparseTextureGradARB",            kSparseTextures, ImageOp::kSample, kSparse | kGrad},
    {"sparseTextureGradOffsetARB",      kSparseTextures, ImageOp::kSample, kSparse | kGrad | kOffset},
    {"sparseTexelFetchARB",             kSparseTextures, ImageOp::kFetch,  kSparse},
    {"sparseTexelFetchOffsetARB",       kSparseTextures, ImageOp::kFetch,  kSparse | kOffset},
    {"sparseTextureGatherARB",          kSparseTextures, ImageOp::kGather, kSparse},
    {"sparseTextureGatherOffsetARB",    kSparseTextures, ImageOp::kGather, kSparse | kOffset},
    {"sparseTextureGatherOffsetsARB",   kSparseTextures, ImageOp::kGather, kSparse | kOffsets},

    {"textureClampARB",                 kLodClamps,      ImageOp::kSample, kClamp},
    {"textureOffsetClampARB",           kLodClamps,      ImageOp::kSample, kClamp | kOffset},
    {"textureGradClampARB",             kLodClamps,      ImageOp::kSample, kClamp | kGrad},
    {"textureGradOffsetClampARB",       kLodClamps,      ImageOp::kSample, kClamp | kGrad | kOffset},
    {"sparseTextureClampARB",           kLodClamps,      ImageOp::kSample, kSparse | kClamp},
    {"sparseTextureOffsetClampARB",     kLodClamps,      ImageOp::kSample, kSparse | kClamp | kOffset},
    {"sparseTextureGradClampARB",       kLodClamps,      ImageOp::kSample, kSparse | kClamp | kGrad},
    {"sparseTextureGradOffsetClampARB", kLodClamps,      ImageOp::kSample, kSparse | kClamp | kGrad | kOffset},
});
// clang-format on

// An old name is a stem and an ending, as in shadow2D + ProjLod.
struct OldStem {
  std::string_view text;
  Since since;
  TextureFunction::Sampler sampler;
  uint8_t endings;  // The flags that they may have.
};

constexpr Since kOldArrays = {.extensions = {EXT_texture_array}};

constexpr auto kOldStems = std::to_array<OldStem>({
    {"texture1D", {110}, {spv::Dim::Dim1D}, kProj | kLod | kGrad},
    {"texture2D", kAlways, {spv::Dim::Dim2D}, kProj | kLod | kGrad},
    {"texture3D", {110, kNever, {OES_texture_3D}}, {spv::Dim::Dim3D}, kProj | kLod | kGrad},
    {"textureCube", kAlways, {spv::Dim::Cube}, kLod | kGrad},
    {"texture2DRect", {110}, {spv::Dim::Rect}, kProj | kGrad},
    {"texture1DArray", kOldArrays, {spv::Dim::Dim1D, true}, kLod},
    {"texture2DArray", kOldArrays, {spv::Dim::Dim2D, true}, kLod},
    {"shadow1D", {110}, {spv::Dim::Dim1D, false, true}, kProj | kLod | kGrad},
    {"shadow2D", {110}, {spv::Dim::Dim2D, false, true}, kProj | kLod | kGrad},
    {"shadow2DRect", {110}, {spv::Dim::Rect, false, true}, kProj | kGrad},
    {"shadow1DArray", kOldArrays, {spv::Dim::Dim1D, true, true}, kLod},
    {"shadow2DArray", kOldArrays, {spv::Dim::Dim2D, true, true}, 0},
});

constexpr auto kOldEndings = std::to_array<std::pair<std::string_view, uint8_t>>({
    {"", 0},
    {"Proj", kProj},
    {"Lod", kLod},
    {"ProjLod", kProj | kLod},
    {"GradARB", kGrad},
    {"ProjGradARB", kProj | kGrad},
});

bool has_old_ending(uint8_t flags, const Language& language) {
  if (language.has(ARB_shader_texture_lod)) return true;
  if ((flags & kLod) != 0) return language.stage == Stage::kVertex || language.offers({130});
  return (flags & kGrad) == 0;
}

// The core profile has dropped them since 4.20.
std::optional<TextureFunction> find_old_name(std::string_view name, const Language& language) {
  const bool keeps_them = language.is_es ? language.version < 300 : language.version < 420 || language.is_compatibility;
  if (!keeps_them || language.is_vulkan()) return std::nullopt;
  for (const OldStem& stem : kOldStems) {
    if (!name.starts_with(stem.text) || !language.offers(stem.since)) continue;
    for (const auto& [ending, flags] : kOldEndings) {
      if (name.substr(stem.text.size()) == ending && (flags & ~stem.endings) == 0 && has_old_ending(flags, language)) {
        return TextureFunction{ImageOp::kSample, flags, stem.sampler};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<TextureFunction> find_texture_function(std::string_view name, const Language& language) {
  const auto* row = std::ranges::find(kTextureNames, name, &TextureName::name);
  if (row == kTextureNames.end()) return find_old_name(name, language);
  const TextureFunction function = {row->op, row->flags};
  const bool needs_derivatives = row->op == ImageOp::kQueryLod || (function.has(kClamp) && function.has_implicit_lod());
  if (!language.offers(row->since) || (needs_derivatives && language.stage != Stage::kFragment)) return std::nullopt;
  return function;
}

}  // namespace shakedown::glsl::built_ins
