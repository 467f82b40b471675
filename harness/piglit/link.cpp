#include "harness/piglit/link.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/piglit/link_rules.h"
#include "harness/piglit/type_names.h"

namespace shakedown::piglit {
namespace {

Mismatch compare_members(const Type& a, const Type& b, std::span<const QualifierName> qualifiers) {
  if (a.length != b.length) return fmt::format("one has {} members and the other {}", a.length, b.length);
  for (uint32_t index = 0; index < a.length; ++index) {
    const Member& first = a.members[index];
    const Member& second = b.members[index];
    if (first.name.view() != second.name.view()) {
      return fmt::format("one has `{}` where the other has `{}`", first.name.view(), second.name.view());
    }
    Mismatch mismatch = compare_types(*first.type, *second.type, qualifiers);
    if (!mismatch) mismatch = compare_qualifiers(first.decorations.span(), second.decorations.span(), qualifiers);
    if (mismatch) return fmt::format("in `{}`, {}", first.name.view(), *mismatch);
  }
  return std::nullopt;
}

bool is_same_leaf(const Type& a, const Type& b) {
  if (a.kind != b.kind) return false;
  if (!a.is_handle()) return &a == &b;
  return a.image == b.image && (a.element == nullptr || is_same_leaf(*a.element, *b.element));
}

Mismatch check_stages(std::span<const CompiledStage> stages) {
  const CompiledStage& first = stages.front();
  const CompiledStage& last = stages.back();
  if (last.shader->stage() == Stage::kCompute) {
    return stages.size() == 1 ? Mismatch() : "a compute shader cannot be linked with another stage";
  }
  if (!first.language.is_es && !last.language.is_es) return std::nullopt;
  if (stages.size() == 1) return "an OpenGL ES program needs both a vertex and a fragment shader";
  if (first.language.is_es == last.language.is_es && first.language.version == last.language.version) return {};
  return fmt::format("{} cannot be linked with {}", first.language.name(), last.language.name());
}

// GLSL 1.40 dropped the rule, and GLSL ES never had it.
Mismatch check_position(const tree::Shader& shader, const glsl::Language& language) {
  if (shader.stage() != Stage::kVertex || language.is_es || language.version >= 140) return std::nullopt;
  const tree::Variable* position = find_built_in(shader, Storage::kOutput, spv::BuiltIn::Position);
  if (position != nullptr && position->is_statically_written) return std::nullopt;
  return "the vertex shader does not write gl_Position";
}

}  // namespace

const tree::Variable* find_global(const tree::Shader& shader, Storage storage, std::string_view name) {
  for (const tree::Variable& global : shader.globals()) {
    if (global.storage == storage && global.name.view() == name) return &global;
  }
  return nullptr;
}

const tree::Variable* find_built_in(const tree::Shader& shader, Storage storage, spv::BuiltIn built_in) {
  for (const tree::Variable& global : shader.globals()) {
    if (global.storage != storage) continue;
    if (global.decoration(spv::Decoration::BuiltIn) == static_cast<uint32_t>(built_in)) return &global;
  }
  return nullptr;
}

Mismatch compare_types(const Type& a, const Type& b, std::span<const QualifierName> qualifiers) {
  const Type* first = &a;
  const Type* second = &b;
  while (first->is_array() && second->is_array() && first->length == second->length) {
    first = first->element;
    second = second->element;
  }
  if (first->is_struct() && second->is_struct()) return compare_members(*first, *second, qualifiers);
  if (is_same_leaf(*first, *second)) return std::nullopt;
  return fmt::format("one is {} and the other {}", glsl_name_of(a), glsl_name_of(b));
}

Mismatch compare_qualifiers(std::span<const Decoration> a, std::span<const Decoration> b,
                            std::span<const QualifierName> qualifiers) {
  for (const auto& [decoration, name] : qualifiers) {
    if (find_decoration(a, decoration) != find_decoration(b, decoration)) return fmt::format("`{}` differs", name);
  }
  return std::nullopt;
}

std::optional<std::string> find_link_error(std::span<const CompiledStage> stages) {
  if (stages.empty()) return std::nullopt;
  const auto version = [](const CompiledStage& stage) { return stage.language.version; };
  const glsl::Language& language = std::ranges::max_element(stages, {}, version)->language;

  Mismatch mismatch = check_stages(stages);
  if (!mismatch) mismatch = check_position(*stages.front().shader, language);
  if (!mismatch) mismatch = link_uniforms(stages, language);
  if (!mismatch && stages.size() > 1) mismatch = link_varyings(*stages[0].shader, *stages[1].shader, language);
  return mismatch;
}

}  // namespace shakedown::piglit
