// The stages of a program share its uniforms, uniform blocks and storage blocks, so they must agree on them.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "core/tree/layout.h"
#include "harness/piglit/link_rules.h"

namespace shakedown::piglit {
namespace {

using Globals = std::vector<const tree::Variable*>;

constexpr auto kMemberQualifiers = std::to_array<QualifierName>({
    {spv::Decoration::NonWritable, "readonly"},
    {spv::Decoration::NonReadable, "writeonly"},
    {spv::Decoration::Coherent, "coherent"},
    {spv::Decoration::Volatile, "volatile"},
    {spv::Decoration::Restrict, "restrict"},
});

bool is_counter(const Variable& variable) { return variable.type->without_arrays().kind == Type::Kind::kAtomicCounter; }

// The types are known to be alike.
Mismatch compare_layouts(const tree::Layout& a, const tree::Layout& b) {
  if (a.type->is_matrix() && a.row_major != b.row_major) return "only one is row-major";
  if (a.type->is_array()) return compare_layouts(a.child(0), b.child(0));
  if (!a.type->is_struct()) return std::nullopt;
  for (uint32_t index = 0; index < a.type->length; ++index) {
    const Mismatch mismatch = compare_layouts(a.child(index), b.child(index));
    if (mismatch) return fmt::format("in `{}`, {}", a.type->members[index].name.view(), *mismatch);
  }
  return a.member_offsets() == b.member_offsets() ? Mismatch() : "their members have different offsets";
}

Mismatch compare_blocks(const tree::Variable& a, const tree::Variable& b) {
  if (a.name.view().empty() != b.name.view().empty()) return "only one has an instance name";
  if (a.declared_layout != b.declared_layout) return "their layouts differ";
  return compare_layouts({a.type, a.packing}, {b.type, b.packing});
}

// An array with no declared size takes the other's, if that is enough for it.
bool takes_length_of(const tree::Variable& a, const tree::Variable& b) {
  return a.has_implicit_length && b.type->is_array() && a.type->length <= b.type->length && !is_block(a);
}

// GLSL ES 1.00 asks it only of a uniform that both stages use.
bool must_share_precision(const tree::Variable& a, const tree::Variable& b, const glsl::Language& language) {
  return language.is_es && (language.version >= 300 || (a.is_statically_used && b.is_statically_used));
}

Mismatch compare_declarations(const tree::Variable& a, const tree::Variable& b, const glsl::Language& language) {
  const auto differs = [&](spv::Decoration kind) {
    return a.decoration(kind) && b.decoration(kind) && a.decoration(kind) != b.decoration(kind);
  };
  const bool lengths_fit = takes_length_of(a, b) || takes_length_of(b, a);
  Mismatch mismatch = lengths_fit ? compare_types(*a.type->element, *b.type->element, kMemberQualifiers)
                                  : compare_types(*a.type, *b.type, kMemberQualifiers);
  if (mismatch) return mismatch;
  if (a.has_declared_binding && b.has_declared_binding && differs(spv::Decoration::Binding)) return "`binding` differs";
  if (is_block(a)) return compare_blocks(a, b);
  if (differs(spv::Decoration::Location)) return "`location` differs";
  if (is_counter(a) && differs(spv::Decoration::Offset)) return "`offset` differs";
  if (must_share_precision(a, b, language) && a.declared_precision != b.declared_precision)
    return "their precisions differ";
  if (a.format != b.format) return "their image formats differ";
  if (a.type->without_arrays().name.view() != b.type->without_arrays().name.view())
    return "their structs' names differ";
  if (a.initializer.empty() || b.initializer.empty()) return std::nullopt;
  return std::ranges::equal(a.initializer.span(), b.initializer.span()) ? Mismatch() : "their initialisers differ";
}

// Blocks have names of their own, and storage blocks others again. It adds every declaration to `declared`.
Mismatch match_by_name(std::span<const CompiledStage> stages, const glsl::Language& language, Globals& declared) {
  std::map<std::pair<std::string_view, std::string_view>, const tree::Variable*> known;
  for (const CompiledStage& stage : stages) {
    for (const tree::Variable& global : stage.shader->globals()) {
      const bool is_buffer = global.storage == Storage::kBuffer;
      if (!is_buffer && global.storage != Storage::kUniform && global.storage != Storage::kHandle) continue;
      if (linked_name(global).starts_with("gl_")) continue;
      const std::string_view kind = is_buffer ? "storage block" : is_block(global) ? "uniform block" : "uniform";
      const auto [first, is_new] = known.try_emplace({kind, linked_name(global)}, &global);
      const Mismatch mismatch = is_new ? std::nullopt : compare_declarations(*first->second, global, language);
      if (mismatch) return fmt::format("the stages disagree on the {} `{}`: {}", kind, linked_name(global), *mismatch);
      declared.push_back(&global);
    }
  }
  return std::nullopt;
}

// The members of a block with no instance name are in the same scope as the uniforms with no block.
Mismatch check_member_names(const Globals& globals) {
  std::map<std::string_view, const tree::Variable*> holders;
  for (const tree::Variable* global : globals) {
    std::vector<std::string_view> names;
    if (!is_block(*global)) names.push_back(global->name.view());
    if (global->name.view().empty()) {
      for (const Member& member : global->type->members.span()) names.push_back(member.name.view());
    }
    for (const std::string_view name : names) {
      const tree::Variable& first = *holders.try_emplace(name, global).first->second;
      if (linked_name(first) != linked_name(*global))
        return fmt::format("`{}` is not in the same block everywhere", name);
    }
  }
  return std::nullopt;
}

// Each element and each member takes one, whatever its size.
uint64_t uniform_locations(const Type& type) {
  if (type.is_array()) return type.length * uniform_locations(*type.element);
  uint64_t count = type.is_struct() ? 0 : 1;
  for (const Member& member : type.members.span()) count += uniform_locations(*member.type);
  return count;
}

// Locations, or the bytes of a buffer of counters, that one uniform takes.
struct Claim {
  std::optional<uint32_t> binding;
  uint64_t begin;
  uint64_t end;
  std::string_view name;

  auto operator<=>(const Claim&) const = default;
};

Mismatch check_overlaps(const Globals& globals) {
  std::vector<Claim> claims;
  for (const tree::Variable* global : globals) {
    const uint64_t count = uniform_locations(*global->type);
    if (is_counter(*global)) {
      const uint64_t offset = global->decoration(spv::Decoration::Offset).value_or(0);
      claims.push_back({global->decoration(spv::Decoration::Binding), offset, offset + 4 * count, global->name.view()});
    } else if (const auto location = global->decoration(spv::Decoration::Location)) {
      claims.push_back({std::nullopt, *location, *location + count, global->name.view()});
    }
  }
  std::ranges::sort(claims);
  const auto clash = std::ranges::adjacent_find(claims, [](const Claim& a, const Claim& b) {
    return a.binding == b.binding && b.begin < a.end && a.name != b.name;
  });
  if (clash == claims.end()) return std::nullopt;
  return fmt::format("the {} of `{}` and `{}` overlap", clash->binding ? "offsets" : "locations", clash[0].name,
                     clash[1].name);
}

}  // namespace

Mismatch link_uniforms(std::span<const CompiledStage> stages, const glsl::Language& language) {
  Globals globals;
  Mismatch mismatch = match_by_name(stages, language, globals);
  if (!mismatch) mismatch = check_member_names(globals);
  return mismatch ? mismatch : check_overlaps(globals);
}

}  // namespace shakedown::piglit
