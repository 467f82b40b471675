// Matches the outputs of one stage with the inputs of the next.

#include <fmt/core.h>

#include <array>
#include <utility>
#include <vector>

#include "harness/piglit/link_rules.h"

namespace shakedown::piglit {
namespace {

// An input of the compatibility profile, and the output that feeds it. Lighting is never two-sided.
constexpr auto kColourVaryings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"gl_Color", "gl_FrontColor"},
    {"gl_SecondaryColor", "gl_FrontSecondaryColor"},
});

std::string_view name_of_output(const tree::Variable& input) {
  for (const auto& [in, out] : kColourVaryings) {
    if (input.name.view() == in) return out;
  }
  return linked_name(input);
}

// Its first location and component. A block has them on its members.
std::pair<std::optional<uint32_t>, uint32_t> first_slot(const tree::Variable& variable) {
  std::span<const Decoration> decorations = variable.decorations.span();
  if (is_block(variable) && !variable.decoration(spv::Decoration::Location)) {
    decorations = variable.type->without_arrays().members[0].decorations.span();
  }
  return {find_decoration(decorations, spv::Decoration::Location),
          find_decoration(decorations, spv::Decoration::Component).value_or(0)};
}

const tree::Variable* find_output(const tree::Shader& producer, const tree::Variable& input) {
  for (const tree::Variable& output : producer.globals()) {
    if (output.storage != Storage::kOutput || is_block(output) != is_block(input)) continue;
    if (input.has_declared_location ? output.has_declared_location && first_slot(output) == first_slot(input)
                                    : linked_name(output) == name_of_output(input)) {
      return &output;
    }
  }
  return nullptr;
}

// Later versions let more of them differ.
std::vector<QualifierName> qualifiers_that_must_match(const tree::Variable& input, const glsl::Language& language) {
  std::vector<QualifierName> qualifiers;
  if (language.is_es || language.version < 440) {
    qualifiers.push_back({spv::Decoration::Flat, "flat"});
    qualifiers.push_back({spv::Decoration::NoPerspective, "noperspective"});
  }
  if (!language.is_es && language.version < 430) {
    qualifiers.push_back({spv::Decoration::Sample, "sample"});
    // The specifications ask this of every varying, but applications depend on drivers that ask it only of blocks.
    if (is_block(input)) qualifiers.push_back({spv::Decoration::Centroid, "centroid"});
  }
  if (language.version < (language.is_es ? 300 : 420)) qualifiers.push_back({spv::Decoration::Invariant, "invariant"});
  return qualifiers;
}

Mismatch compare_varying(const Varying& varying, const glsl::Language& language) {
  const auto& [output, input] = varying;
  std::vector<QualifierName> qualifiers = qualifiers_that_must_match(*input, language);
  if (Mismatch mismatch = compare_qualifiers(output->decorations.span(), input->decorations.span(), qualifiers)) {
    return mismatch;
  }
  if (input->has_declared_location) {
    qualifiers.push_back({spv::Decoration::Location, "location"});
    qualifiers.push_back({spv::Decoration::Component, "component"});
  }
  return compare_types(*output->type, *input->type, qualifiers);
}

Mismatch link_input(const tree::Shader& producer, const tree::Variable& input, const glsl::Language& language) {
  const std::string_view name = linked_name(input);
  const tree::Variable* output = find_output(producer, input);
  if (name.starts_with("gl_")) {
    // Each stage sizes a built-in array for itself. Only the colours can be given qualifiers.
    if (output == nullptr || name_of_output(input) == name || !input.is_statically_used) return std::nullopt;
  } else if (input.is_statically_used) {
    if (output == nullptr) return fmt::format("no output of the vertex shader matches the input `{}`", name);
    if (!language.is_es && language.version <= 120 && !output->is_statically_written) {
      return fmt::format("the varying `{}` is read, but the vertex shader does not write it", name);
    }
  }
  const Mismatch mismatch = output != nullptr ? compare_varying({output, &input}, language) : std::nullopt;
  if (!mismatch) return std::nullopt;
  return fmt::format("the output `{}` does not match the input `{}`: {}", linked_name(*output), name, *mismatch);
}

// GLSL ES 1.00, section 4.6.4.
Mismatch link_invariant_built_ins(const tree::Shader& producer, const tree::Shader& consumer) {
  static constexpr auto kDependencies = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"gl_FragCoord", "gl_Position"},
      {"gl_PointCoord", "gl_PointSize"},
  });
  const auto is_invariant = [](const tree::Variable* variable) {
    return variable != nullptr && variable->decoration(spv::Decoration::Invariant);
  };
  for (const auto& [input, output] : kDependencies) {
    if (is_invariant(find_global(consumer, Storage::kInput, input)) &&
        !is_invariant(find_global(producer, Storage::kOutput, output))) {
      return fmt::format("{} is invariant, but {} is not", input, output);
    }
  }

  return std::nullopt;
}

}  // namespace

Mismatch link_varyings(const tree::Shader& producer, const tree::Shader& consumer, const glsl::Language& language) {
  for (const tree::Variable& input : consumer.globals()) {
    if (input.storage != Storage::kInput) continue;
    if (Mismatch mismatch = link_input(producer, input, language)) return mismatch;
  }
  return language.is_es && language.version == 100 ? link_invariant_built_ins(producer, consumer) : std::nullopt;
}

std::vector<Varying> match_varyings(const tree::Shader& producer, const tree::Shader& consumer) {
  std::vector<Varying> varyings;
  for (const tree::Variable& input : consumer.globals()) {
    const tree::Variable* output = input.storage == Storage::kInput ? find_output(producer, input) : nullptr;
    if (output != nullptr) varyings.push_back({output, &input});
  }
  return varyings;
}

}  // namespace shakedown::piglit
