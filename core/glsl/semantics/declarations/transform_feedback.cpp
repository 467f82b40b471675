// Where outputs go: their vertex stream, and their place in a transform feedback buffer. GLSL 4.60 section 4.4.2.1.

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/variables.h"
#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl::declarations {
namespace {

constexpr uint32_t kVertexStreams = 4;

struct CapturedSize {
  uint64_t bytes = 0;
  uint32_t alignment = 1;
};

uint64_t next_multiple(uint64_t bytes, uint32_t alignment) { return (bytes + alignment - 1) / alignment * alignment; }

CapturedSize captured_size(const Type& type) {
  if (type.is_scalar()) return {type.value.bits / 8U, std::max(type.value.bits / 8U, 1U)};
  if (type.is_indexable()) {
    const CapturedSize element = captured_size(*type.element);
    return {element.bytes * type.length, element.alignment};
  }
  CapturedSize whole;
  for (const Member& member : type.members) {
    const CapturedSize part = captured_size(*member.type);
    whole = {next_multiple(whole.bytes, part.alignment) + part.bytes, std::max(whole.alignment, part.alignment)};
  }
  return {next_multiple(whole.bytes, whole.alignment), whole.alignment};
}

// The bytes of a component. A buffer's stride is a multiple of the widest that it captures.
uint32_t narrowest_output(const Language& language) {
  using enum Extension;
  const bool has_16_bits = language.has(EXT_shader_16bit_storage) ||
                           language.has(EXT_shader_explicit_arithmetic_types_float16) ||
                           language.has(EXT_shader_explicit_arithmetic_types_int16);
  return has_16_bits ? 2 : 4;
}

void check_xfb_offset(const Qualifiers& qualifiers, uint32_t alignment) {
  if (qualifiers.get(Slot::kXfbOffset) % alignment != 0) {
    error(qualifiers.where(Slot::kXfbOffset), fmt::format("'xfb_offset' must be a multiple of {} here", alignment));
  }
}

Capture capture(const Qualifiers& qualifiers, const Type& type, Location where) {
  require_sizes(type, where, "captured");
  const CapturedSize size = captured_size(type);
  check_xfb_offset(qualifiers, size.alignment);
  const uint32_t offset = qualifiers.get(Slot::kXfbOffset);
  return {qualifiers.find(Slot::kXfbBuffer).value_or(0), offset, offset + size.bytes, size.alignment};
}

struct Captured {
  Capture capture;
  const Global* global;
};

uint32_t link_stride(const Interface& interface, uint32_t buffer, std::span<Captured> outputs) {
  std::ranges::sort(outputs, {}, [](const Captured& output) { return output.capture.begin; });
  uint64_t end = 0;
  uint32_t alignment = 2;
  Location where;
  for (const auto& [capture, global] : outputs) {
    where = global->where;
    if (capture.begin < end) fail_link(where, fmt::format("outputs overlap in transform feedback buffer {}", buffer));
    end = capture.end;
    alignment = std::max(alignment, capture.alignment);
  }
  uint64_t stride = next_multiple(end, alignment);
  if (const auto declared = interface.xfb_strides.find(buffer); declared != interface.xfb_strides.end()) {
    std::tie(stride, where) = declared->second;
    if (stride < end) fail_link(where, fmt::format("'xfb_stride' is {}, but the outputs take {} bytes", stride, end));
    if (stride % alignment != 0) fail_link(where, fmt::format("'xfb_stride' must be a multiple of {} here", alignment));
  }
  if (stride / 4 > implementation_limit("gl_MaxTransformFeedbackInterleavedComponents")) {
    fail_link(where, fmt::format("a stride of {} is past gl_MaxTransformFeedbackInterleavedComponents", stride));
  }
  return static_cast<uint32_t>(stride);
}

}  // namespace

void check_output_routing(const Language& language, const Qualifiers& qualifiers) {
  if (qualifiers.find(Slot::kStream) >= kVertexStreams) {
    error(qualifiers.where(Slot::kStream), fmt::format("the stream must be less than {}", kVertexStreams));
  }
  if (qualifiers.has(Slot::kXfbBuffer) &&
      qualifiers.get(Slot::kXfbBuffer) >= implementation_limit("gl_MaxTransformFeedbackBuffers")) {
    error(qualifiers.where(Slot::kXfbBuffer), "'xfb_buffer' must be less than gl_MaxTransformFeedbackBuffers");
  }
  const uint32_t least = narrowest_output(language);
  if (qualifiers.find(Slot::kXfbStride).value_or(0) % least != 0) {
    error(qualifiers.where(Slot::kXfbStride), fmt::format("'xfb_stride' must be a multiple of {}", least));
  }
}

void note_xfb_stride(Context& context, const Qualifiers& qualifiers) {
  if (!qualifiers.has(Slot::kXfbStride)) return;
  Interface& interface = context.program.interface;
  const uint32_t buffer = qualifiers.find(Slot::kXfbBuffer).value_or(0);
  const uint32_t stride = qualifiers.get(Slot::kXfbStride);
  const Location where = qualifiers.where(Slot::kXfbStride);
  const uint32_t first = interface.xfb_strides.try_emplace(buffer, stride, where).first->second.first;
  if (stride != first) {
    interface.defer_link_error(where, fmt::format("buffer {} already has an 'xfb_stride' of {}", buffer, first));
  }
}

void route_output(Context& context, Global& global) {
  Qualifiers& qualifiers = global.qualifiers;
  tree::Variable& variable = *global.variable;
  qualifiers.inherit(context.defaults.outputs, {Slot::kStream, Slot::kXfbBuffer});
  check_output_routing(context.language, qualifiers);
  note_xfb_stride(context, qualifiers);
  if (qualifiers.find(Slot::kStream) > 0U) variable.decorate(spv::Decoration::Stream, qualifiers.get(Slot::kStream));
  if (!qualifiers.has(Slot::kXfbOffset) || global.is_block()) return;
  const Type& type = global.is_arrayed_by_vertex ? *variable.type->element : *variable.type;
  global.captures = {capture(qualifiers, type, global.where)};
  variable.decorate(spv::Decoration::Offset, qualifiers.get(Slot::kXfbOffset));
}

// A block with an offset has all its members captured, one after another. Each block of an array takes the next buffer.
std::vector<Capture> capture_members(const Declared& block, std::span<Declared> members, uint64_t instances) {
  std::vector<Capture> captures;
  std::optional<uint64_t> next = block.qualifiers.find(Slot::kXfbOffset);
  for (Declared& member : members) {
    Qualifiers& qualifiers = member.qualifiers;
    if (next) {
      const uint32_t alignment = captured_size(*member.type).alignment;
      check_xfb_offset(block.qualifiers, alignment);
      if (!qualifiers.has(Slot::kXfbOffset)) qualifiers.set(Slot::kXfbOffset, next_multiple(*next, alignment));
    }
    if (!qualifiers.has(Slot::kXfbOffset)) continue;
    Capture place = capture(qualifiers, *member.type, member.where);
    if (next) next = place.end;
    if (place.buffer + instances > implementation_limit("gl_MaxTransformFeedbackBuffers")) {
      error(block.where, "the array of blocks takes more buffers than gl_MaxTransformFeedbackBuffers");
    }
    for (uint64_t instance = 0; instance < instances; ++instance, ++place.buffer) captures.push_back(place);
  }
  return captures;
}

bool link_transform_feedback(const Program& program) {
  const Interface& interface = program.interface;
  std::map<uint32_t, std::vector<Captured>> buffers;
  for (const auto& declared : interface.xfb_strides) buffers[declared.first];
  for (const Global& global : interface.globals) {
    if (global.is_merged) continue;
    for (const Capture& place : global.captures) buffers[place.buffer].push_back({place, &global});
  }
  for (auto& [buffer, outputs] : buffers) {
    const uint32_t stride = link_stride(interface, buffer, outputs);
    for (const Captured& output : outputs) {
      if (output.global->captures.front().buffer != buffer) continue;
      output.global->variable->decorate(spv::Decoration::XfbBuffer, buffer);
      output.global->variable->decorate(spv::Decoration::XfbStride, stride);
    }
  }
  return !buffers.empty();
}

}  // namespace shakedown::glsl::declarations
