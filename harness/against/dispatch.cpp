#include "harness/against/dispatch.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "oracles/interpreter/comparison.h"
#include "oracles/interpreter/names.h"
#include "oracles/interpreter/pointer.h"
#include "oracles/interpreter/search.h"
#include "oracles/interpreter/show.h"

namespace shakedown::against {
namespace {

using interpreter::Inputs;
using interpreter::Place;
using interpreter::Scalar;
using interpreter::Space;
using protocol::Binding;

constexpr uint64_t kLargestBuffer = uint64_t{4} << 20;
constexpr uint64_t kLargestDrawnLength = uint64_t{64} << 10;  // Of a buffer whose length the shader asks for.
constexpr uint32_t kLargestBinding = 1023;
constexpr size_t kLongestShownBuffer = 16;
constexpr ValueType kWord = ValueType::integer(32);

std::optional<Binding> binding_at(const Place& place) {
  if (place.space == Space::kPushConstant) return Binding{Binding::Kind::kPushConstant};
  if (place.space != Space::kBuffer && place.space != Space::kUniform) return std::nullopt;
  return Binding{place.space == Space::kBuffer ? Binding::Kind::kStorage : Binding::Kind::kUniform,
                 static_cast<uint32_t>(place.resource >> 32), static_cast<uint32_t>(place.resource)};
}

std::optional<Binding> binding_of(const Variable& variable) {
  return binding_at(interpreter::Pointer::to(variable).place);
}

// The number of bindings, if the place is in none.
size_t buffer_at(std::span<const Binding> bindings, const Place& place) {
  return std::ranges::find(bindings, binding_at(place)) - bindings.begin();
}

// With one element of a run-time array. It stops growing past the largest buffer.
uint64_t declared_size(const Type& type) {
  uint64_t size = 0;
  for (const Member& member : type.members.span()) size = std::max(size, member.offset + declared_size(*member.type));
  if (type.is_array()) size = uint64_t{type.stride} * std::max(type.length, 1U);
  if (type.is_matrix()) size = uint64_t{type.stride} * (type.row_major ? type.element->length : type.length);
  if (type.is_numeric()) size = uint64_t{type.value.components} * interpreter::byte_size(type.value.element());
  return std::min(size, kLargestBuffer + 1);
}

// Vulkan lets shared variables take as much as in std430, in any order. No alignment there is over 32 bytes.
uint64_t with_most_padding(uint64_t bytes) { return (bytes + 31) / 32 * 32; }

uint64_t most_shared_bytes(const Type& type) {
  if (type.is_numeric()) {
    const uint64_t scalar = type.value.is_bool() ? 4 : interpreter::byte_size(type.value.element());
    return std::bit_ceil(uint64_t{type.value.components}) * scalar;
  }
  if (!type.is_struct()) return type.length * most_shared_bytes(*type.element);
  uint64_t size = 0;
  for (const Member& member : type.members.span()) size += with_most_padding(most_shared_bytes(*member.type));
  return size;
}

// A load, a store and an exchange need no capability, but they do need a feature of an extension.
bool has_float_atomics(const ssa::Function& function) {
  return std::ranges::any_of(ssa::collect<ssa::Atomic>(function.blocks()),
                             [](const ssa::Atomic* atomic) { return atomic->deref().type().value.is_float(); });
}

bool is_inside(const protocol::Part& words, uint64_t offset, ValueType type) {
  return offset + interpreter::byte_size(type) <= std::span(words).size_bytes();
}

uint64_t bits_in(const protocol::Part& words, uint64_t offset, ValueType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, &std::as_bytes(std::span(words))[offset], interpreter::byte_size(type));
  return bits;
}

// What the one invocation of a dispatch of one workgroup finds.
class BoundBuffers : public interpreter::GivenInputs {
 public:
  BoundBuffers(std::span<const Binding> bindings, const Buffers& buffers) : bindings_(bindings), buffers_(buffers) {}

  Inputs inputs(interpreter::Setting setting) const {
    setting.given = this;
    return {std::move(setting), 0, 0};
  }

  std::optional<Scalar> at(const Place& place, ValueType type) const override {
    if (const std::optional<spv::BuiltIn> built_in = interpreter::built_in_at(place)) {
      return Scalar::exact(built_in == spv::BuiltIn::NumWorkgroups || built_in == spv::BuiltIn::WorkgroupSize ? 1 : 0);
    }
    const size_t index = buffer_at(bindings_, place);
    if (index == bindings_.size() || !is_inside(buffers_[index], place.offset, type)) return Scalar::undefined();
    return Scalar::exact(bits_in(buffers_[index], place.offset, type));
  }

  std::optional<uint64_t> buffer_size(const Place& place) const override {
    const size_t index = buffer_at(bindings_, place);
    return index < bindings_.size() ? std::span(buffers_[index]).size_bytes() : 0;
  }

 private:
  std::span<const Binding> bindings_;
  const Buffers& buffers_;
};

Place place_in(const Binding& binding, uint64_t offset) {
  return {Space::kBuffer, 0, interpreter::bound_resource(binding.set, binding.binding), offset};
}

}  // namespace

std::optional<std::string> lack_of_resources(const ssa::Shader& shader, const protocol::Device& device) {
  if (std::ranges::any_of(shader.functions(), has_float_atomics)) return "a driver is given no float atomics";
  std::vector<Binding> bound;
  uint64_t shared_bytes = 0;
  for (const Variable& variable : shader.globals()) {
    if (variable.storage == Storage::kHandle) return "a driver is given only buffers, and no image or sampler";
    if (variable.storage == Storage::kShared) {
      if (!variable.initializer.empty() && device.zeroes_shared_memory == 0) {
        return "the device cannot initialise shared memory";
      }
      shared_bytes += with_most_padding(most_shared_bytes(*variable.type));
    }
    const std::optional<Binding> binding = binding_of(variable);
    if (!binding) continue;
    if (variable.type->is_array()) return "a driver is given no array of blocks";
    const uint64_t room = binding->kind == Binding::Kind::kStorage   ? kLargestBuffer
                          : binding->kind == Binding::Kind::kUniform ? device.uniform_bytes
                                                                     : device.push_constant_bytes;
    if (declared_size(*variable.type) > std::min(room, kLargestBuffer))
      return "a block is larger than a driver is given";
    if (binding->kind == Binding::Kind::kPushConstant) continue;
    if (binding->set >= device.sets || binding->binding > kLargestBinding) return "a set or a binding is out of range";
    const auto clashes = [&](const Binding& other) {
      return other.set == binding->set && other.binding == binding->binding && other.kind != binding->kind;
    };
    if (std::ranges::any_of(bound, clashes)) return "a uniform buffer and a storage buffer have one binding";
    bound.push_back(*binding);
  }
  const size_t storage = std::ranges::count(bound, Binding::Kind::kStorage, &Binding::kind);
  if (bound.size() > device.buffers || storage > device.storage_buffers ||
      bound.size() - storage > device.uniform_buffers) {
    return "the device has too few buffers";
  }
  if (shared_bytes > device.shared_bytes) return "the device may have too little shared memory";
  return std::nullopt;
}

Dispatches::Dispatches(const ssa::Shader& shader, const BehaviourOptions& options)
    : shader_(shader), options_(options), setting_(interpreter::Setting::of(shader)) {
  for (const Variable& variable : shader.globals()) {
    const std::optional<Binding> binding = binding_of(variable);
    if (!binding) continue;
    const size_t index = std::ranges::find(bindings, *binding) - bindings.begin();
    if (index == bindings.size()) bindings.push_back(*binding);
    declared_sizes_.resize(bindings.size());
    declared_sizes_[index] = std::max(declared_sizes_[index], declared_size(*variable.type));
  }
  if (bindings.empty()) {
    why_none = cause = "the shader has no buffer";
    return;
  }
  const interpreter::Trials trials = find_defined_runs(interpreter_, shader, options);
  why_none = "no input gave a defined run; on the first, " + trials.why_none;
  cause = trials.cause;
  for (const interpreter::Trial& trial : trials.defined) {
    Buffers buffers = lay_out(trial.inputs);
    if (std::ranges::count(runs, buffers) != 0) continue;
    const BoundBuffers bound(bindings, buffers);
    interpreter_.run(shader, bound.inputs(setting_), {options.step_budget}, run_);
    if (run_.is_defined()) {
      runs.push_back(std::move(buffers));
    } else {
      cause = "undefined in real buffers";
      why_none = "no run is defined in buffers of a real size: " + run_.why;
    }
  }
}

Buffers Dispatches::lay_out(const Inputs& drawn) {
  std::vector<Inputs::Read> reads;
  interpreter_.run(shader_, drawn.noting(reads), {options_.step_budget}, run_);
  std::vector<uint64_t> sizes = declared_sizes_;
  const auto make_room = [&](const Place& place, ValueType type) {
    const size_t index = buffer_at(bindings, place);
    if (place.space != Space::kBuffer || index == bindings.size() || place.offset >= kLargestBuffer) return;
    sizes[index] = std::max(sizes[index], place.offset + interpreter::byte_size(type));
  };
  for (const auto& [place, type] : reads) make_room(place, type);
  for (const interpreter::Write& write : run_.memory.writes()) {
    if (write.is_live()) make_room(write.place, write.type);
  }

  Buffers buffers;
  for (size_t index = 0; index < bindings.size(); ++index) {
    const Binding& binding = bindings[index];
    if (binding.kind == Binding::Kind::kStorage) {
      // A whole element at the end, or the length that the run had.
      for (const auto& [resource, offset, stride] : setting_.tails) {
        if (resource != place_in(binding, 0).resource || stride == 0) continue;
        sizes[index] = offset + (sizes[index] - offset + stride - 1) / stride * stride;
      }
      const uint64_t drawn_size = drawn.buffer_size(place_in(binding, 0));
      if (drawn_size <= kLargestDrawnLength) sizes[index] = std::max(sizes[index], drawn_size);
    }
    // No shader stores this by chance, so a store that is lost shows.
    constexpr uint32_t kFiller = 0xcdcdcdcd;
    buffers.emplace_back(std::max<uint64_t>((sizes[index] + 3) / 4, 1), kFiller);
    const bool is_given = binding.kind != Binding::Kind::kPushConstant && binding.set == 0 && binding.binding == 0;
    if (!is_given || !options_.buffer || options_.buffer->empty()) continue;
    const size_t declared_words = buffers.back().size();
    buffers.back() = *options_.buffer;
    // A longer uniform buffer may be past the device's limit, and a shorter one would be read out of bounds.
    if (binding.kind == Binding::Kind::kUniform) buffers.back().resize(declared_words, kFiller);
  }
  for (const auto& [place, type] : reads) {
    const size_t index = buffer_at(bindings, place);
    if (index == bindings.size() || !is_inside(buffers[index], place.offset, type)) continue;
    const uint64_t bits = drawn.at(place, type).bits;
    std::memcpy(&std::as_writable_bytes(std::span(buffers[index]))[place.offset], &bits, interpreter::byte_size(type));
  }
  return buffers;
}

std::vector<Mismatch> Dispatches::mismatches(const Inputs& inputs, const Buffers& before,
                                             std::span<const protocol::Part> after, CheckResult& result) const {
  using interpreter::Agreement;
  std::vector<Mismatch> found;
  Buffers unwritten(after.begin(), after.end());
  for (const interpreter::Write& write : run_.memory.writes()) {
    const size_t index = buffer_at(bindings, write.place);
    if (!write.is_live() || index == bindings.size()) continue;
    const uint64_t offset = write.place.offset;
    const uint64_t bits = bits_in(after[index], offset, write.type);
    const Agreement agreement = compare(write.type, write.value, Scalar::exact(bits));
    result.compared += agreement != Agreement::kNotCompared ? 1 : 0;
    result.compared_exactly += agreement == Agreement::kExact ? 1 : 0;
    if (agreement == Agreement::kDiffers) found.push_back({index, offset, write.type, write.value, bits});
    std::memcpy(&std::as_writable_bytes(std::span(unwritten[index]))[offset],
                &std::as_bytes(std::span(before[index]))[offset], interpreter::byte_size(write.type));
  }
  for (size_t index = 0; index < bindings.size(); ++index) {
    for (size_t word = 0; word < before[index].size(); ++word) {
      if (unwritten[index][word] == before[index][word]) continue;
      const uint64_t offset = word * sizeof(uint32_t);
      const Scalar kept = run_.memory.load(inputs, place_in(bindings[index], offset), kWord);
      if (kept.is_exact()) found.push_back({index, offset, kWord, kept, after[index][word]});
    }
  }
  return found;
}

std::optional<Mismatch> Dispatches::judge(size_t run, std::span<const protocol::Part> after, CheckResult& result) {
  const BoundBuffers bound(bindings, runs[run]);
  const Inputs inputs = bound.inputs(setting_);
  interpreter_.run(shader_, inputs, {options_.step_budget}, run_);
  std::vector<Mismatch> found = mismatches(inputs, runs[run], after, result);
  if (found.empty()) return std::nullopt;

  // The driver may have rearranged floats that are not precise, and anything may follow from a float.
  interpreter_.run(shader_, inputs, {options_.step_budget, interpreter::Bounds::kRearranged}, run_);
  if (!run_.is_defined()) return std::nullopt;
  CheckResult uncounted;
  const std::vector<Mismatch> surviving = mismatches(inputs, runs[run], after, uncounted);
  std::erase_if(found, [&](const Mismatch& first) {
    return std::ranges::none_of(surviving, [&](const Mismatch& second) {
      return second.buffer == first.buffer && second.offset == first.offset;
    });
  });
  if (found.empty()) return std::nullopt;

  Mismatch& first = found.front();
  const Place place = place_in(bindings[first.buffer], first.offset);
  first.detail =
      fmt::format("{}\nshould be  {}\nbut is     {}\n", name_of(shader_, place, interpreter::byte_size(first.type)),
                  to_string(first.type, first.allowed), to_string(first.type, Scalar::exact(first.bits)));
  if (found.size() > 1) first.detail += fmt::format("In all, {} values differ.\n", found.size());
  if (after[first.buffer].size() <= kLongestShownBuffer) {
    first.detail += fmt::format("The driver leaves that buffer as {:08x}\n", fmt::join(after[first.buffer], " "));
  }
  // Its first line is about the drawing, which these inputs have left behind.
  const std::string read = show_inputs(shader_, inputs, options_.step_budget);
  first.detail += read.contains('\n') ? "inputs:" + read.substr(read.find('\n')) : "It reads no input.";
  return std::move(first);
}

}  // namespace shakedown::against
