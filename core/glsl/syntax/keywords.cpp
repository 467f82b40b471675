// The keywords other than those of types, and the reserved words, with the versions in which each is so.

#include "core/glsl/syntax/keywords.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "core/glsl/built_ins/types.h"

namespace shakedown::glsl::syntax {
namespace {
namespace words {

using enum Extension;
using enum Token::Kind;
using QualifierKind = ast::Qualifier::Kind;

struct Meaning {
  constexpr Meaning(Token::Kind token) : kind(token) {}
  constexpr Meaning(QualifierKind qualifier) : kind(kQualifier), detail(std::to_underlying(qualifier)) {}

  Token::Kind kind;
  uint8_t detail = 0;
};

constexpr Since kAlways{110, 100};

struct Row {
  std::string_view spellings;
  Meaning meaning;
  Since since = kAlways;
  Since until = {};
};

constexpr Since kSwitches{130, 300};
constexpr Since kPrecisions{130, 100};
constexpr Since kMemoryAccess{420, 310, {ARB_shader_image_load_store, ARB_shader_storage_buffer_object}};

// A word may have several rows. One that gives it a meaning, like the table of types, overrides one that reserves it.
constexpr auto kRows = std::to_array<Row>({
    {"true false", kBoolean},
    {"struct", kStruct},
    {"if", kIf},
    {"else", kElse},
    {"while", kWhile},
    {"do", kDo},
    {"for", kFor},
    {"break", kBreak},
    {"continue", kContinue},
    {"return", kReturn},
    {"discard", kDiscard},
    {"switch", kSwitch, kSwitches},
    {"case", kCase, kSwitches},
    {"default", kDefault, kSwitches},
    {"demote", kDemote, {.extensions = {EXT_demote_to_helper_invocation}}},
    {"precision", kPrecision, kPrecisions},

    {"const", QualifierKind::kConst},
    {"in", QualifierKind::kIn},
    {"out", QualifierKind::kOut},
    {"inout", QualifierKind::kInOut},
    {"attribute", QualifierKind::kAttribute, kAlways, {kNever, 300}},
    {"varying", QualifierKind::kVarying, kAlways, {kNever, 300}},
    {"uniform", QualifierKind::kUniform},
    {"buffer", QualifierKind::kBuffer, {430, 310, {ARB_shader_storage_buffer_object}}},
    {"shared", QualifierKind::kShared, {430, 310, {ARB_compute_shader}}},
    {"centroid", QualifierKind::kCentroid, {120, 300}},
    {"sample", QualifierKind::kSample, {400, 320, {ARB_gpu_shader5}}},
    {"patch", QualifierKind::kPatch, {400, 320, {ARB_tessellation_shader, EXT_tessellation_shader}}},
    {"flat", QualifierKind::kFlat, {130, 300}},
    {"smooth", QualifierKind::kSmooth, {130, 300}},
    {"noperspective", QualifierKind::kNoPerspective, {130}},
    {"invariant", QualifierKind::kInvariant, {120, 100}},
    {"precise", QualifierKind::kPrecise, {400, 320, {ARB_gpu_shader5, EXT_tessellation_shader}}},
    {"lowp", QualifierKind::kLowp, kPrecisions},
    {"mediump", QualifierKind::kMediump, kPrecisions},
    {"highp", QualifierKind::kHighp, kPrecisions},
    {"coherent", QualifierKind::kCoherent, kMemoryAccess},
    {"volatile", QualifierKind::kVolatile, kMemoryAccess},
    {"restrict", QualifierKind::kRestrict, kMemoryAccess},
    {"readonly", QualifierKind::kReadOnly, kMemoryAccess},
    {"writeonly", QualifierKind::kWriteOnly, kMemoryAccess},
    {"nonuniformEXT", QualifierKind::kNonUniform, {.extensions = {EXT_nonuniform_qualifier}}},
    {"subroutine", QualifierKind::kSubroutine, {400}},
    {"layout",
     QualifierKind::kLayout,
     {140,
      300,
      {ARB_explicit_attrib_location, ARB_uniform_buffer_object, ARB_separate_shader_objects,
       ARB_shading_language_420pack}}},
    {"layout",
     QualifierKind::kLayout,
     {.extensions = {ARB_fragment_coord_conventions, ARB_conservative_depth, ARB_explicit_uniform_location,
                     ARB_compute_shader}}},
    {"layout",
     QualifierKind::kLayout,
     {.extensions = {ARB_tessellation_shader, ARB_shader_atomic_counters, ARB_shader_image_load_store,
                     ARB_shader_storage_buffer_object}}},

    {"asm class union enum typedef template this goto switch default inline noinline volatile public static extern "
     "external interface long short double half fixed unsigned input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 "
     "fvec3 fvec4 sampler1D sampler3D sampler1DShadow sampler2DShadow sampler2DRect sampler3DRect sampler2DRectShadow "
     "sizeof cast namespace using attribute varying",
     kReserved},
    {"packed", kReserved, kAlways, {140, 300}},
    {"row_major", kReserved, {130}, {140}},
    {"lowp mediump highp precision", kReserved, {120}},
    {"superp flat", kReserved, {130, 100}},
    {"common partition active filter samplerBuffer image1D image2D image3D imageCube iimage1D iimage2D iimage3D "
     "iimageCube uimage1D uimage2D uimage3D uimageCube image1DArray image2DArray iimage1DArray iimage2DArray "
     "uimage1DArray uimage2DArray imageBuffer iimageBuffer uimageBuffer",
     kReserved,
     {130, 300}},
    {"image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow", kReserved, {130, 300}, {420, 310}},
    {"resource", kReserved, {420, 300}},
    {"coherent restrict readonly writeonly atomic_uint noperspective patch sample subroutine sampler1DArray "
     "sampler1DArrayShadow isampler1D isampler1DArray usampler1D usampler1DArray isampler2DRect usampler2DRect "
     "isamplerBuffer usamplerBuffer sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray "
     "usampler2DMSArray",
     kReserved,
     {kNever, 300}},
    {"precise image2DRect iimage2DRect uimage2DRect image2DMS iimage2DMS uimage2DMS image2DMSArray iimage2DMSArray "
     "uimage2DMSArray dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4",
     kReserved,
     {kNever, 310}},
});

using Index = std::unordered_multimap<std::string_view, const Row*>;

Index index_rows() {
  Index index;
  for (const Row& row : kRows) {
    for (size_t start = 0; start < row.spellings.size();) {
      const size_t end = std::min(row.spellings.find(' ', start), row.spellings.size());
      index.emplace(row.spellings.substr(start, end - start), &row);
      start = end + 1;
    }
  }
  return index;
}

auto rows_of(std::string_view word) {
  static const Index kIndex = index_rows();
  return kIndex.equal_range(word);
}

Meaning meaning_of(std::string_view word, const Language& language) {
  if (word.size() == 1) return kIdentifier;
  Meaning otherwise = kIdentifier;
  for (auto [at, end] = rows_of(word); at != end; ++at) {
    const Row& row = *at->second;
    if (!language.offers(row.since) || language.offers(row.until)) continue;
    if (row.meaning.kind != kReserved) return row.meaning;
    otherwise = kReserved;
  }
  return is_built_in_type(word, language) ? Meaning(kTypeName) : otherwise;
}

}  // namespace words
}  // namespace

void classify_word(Token& word, const Language& language) {
  const words::Meaning meaning = words::meaning_of(word.text(), language);
  word.kind = meaning.kind;
  word.detail = meaning.detail;
}

void check_name_length(const Token& name, const Language& language) {
  constexpr size_t kLongestInEs = 1024;
  if (name.size > kLongestInEs && language.offers({kNever, 300})) {
    error(name.location(), fmt::format("a name is longer than {} characters", kLongestInEs));
  }
}

void reject_reserved_word(const Token& word, const Language& language) {
  const std::string quoted = describe(word);
  if (const Since* since = built_in_type_since(word.text())) language.require(*since, word.location(), quoted);
  for (auto [at, end] = words::rows_of(word.text()); at != end; ++at) {
    const words::Row& row = *at->second;
    if (row.meaning.kind != Token::Kind::kReserved) language.require(row.since, word.location(), quoted);
  }
  error(word.location(), fmt::format("{} is a reserved word in {}", quoted, language.name()));
}

}  // namespace shakedown::glsl::syntax
