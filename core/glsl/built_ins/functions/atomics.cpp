// The atomic functions. Memory, images and counters have the same operations, under three prefixes.

#include <algorithm>
#include <array>

#include "core/glsl/built_ins/functions/access.h"

namespace shakedown::glsl::built_ins {
namespace {

using enum Extension;
using Needs = BuiltInParameter::Needs;
using ssa::AtomicOp;

constexpr Since kMemoryAtomics = {430, 310, {ARB_shader_storage_buffer_object, ARB_compute_shader}};
constexpr Since kImageAtomics = {420, 320, {ARB_shader_image_load_store, OES_shader_image_atomic}};
constexpr Since kFloatExchange = {450, 320, {OES_shader_image_atomic}};
constexpr Since kCounters = {420, 310, {ARB_shader_atomic_counters}};

struct AtomicFunction {
  std::string_view suffix;
  AtomicOp on_signed;
  AtomicOp on_unsigned = on_signed;

  ssa::AtomicMode mode(const Type& type) const { return {type.is_signed ? on_signed : on_unsigned}; }

  void add_data(const Type& type, std::vector<BuiltInParameter>& parameters) const {
    parameters.insert(parameters.end(), info(on_signed).data_count, {&type});
  }
};

constexpr auto kAtomicFunctions = std::to_array<AtomicFunction>({
    {"Add", AtomicOp::kIAdd},
    {"Min", AtomicOp::kSMin, AtomicOp::kUMin},
    {"Max", AtomicOp::kSMax, AtomicOp::kUMax},
    {"And", AtomicOp::kAnd},
    {"Or", AtomicOp::kOr},
    {"Xor", AtomicOp::kXor},
    {"Exchange", AtomicOp::kExchange},
    {"CompSwap", AtomicOp::kCompareExchange},
});

const AtomicFunction* find_atomic(std::string_view suffix) {
  const auto* row = std::ranges::find(kAtomicFunctions, suffix, &AtomicFunction::suffix);
  return row != kAtomicFunctions.end() ? row : nullptr;
}

// GLSL gives the comparator before the new value, and the IR after it.
std::vector<tree::Expression*> data_from(std::span<tree::Expression* const> arguments) {
  return {arguments.rbegin(), arguments.rend()};
}

tree::Expression* run_atomic(const BuiltInCall& call, const ssa::AtomicMode& mode, const Type& type,
                             const tree::Operands& data) {
  return run_now(call.builder, call.builder.atomic(mode, type, *call.arguments[0], data));
}

void add_atomic(const AtomicFunction& row, const BuiltInParameter& place, const Type& type, Overloads& found) {
  found.push_back({&type, {place}, false, [&row, &type](const BuiltInCall& call) {
                     return run_atomic(call, row.mode(type), type, data_from(call.arguments.subspan(1)));
                   }});
  row.add_data(type, found.back().parameters);
}

// The place is never converted, so its type chooses the overload.
bool find_on_memory(std::string_view suffix, const Query& query, Overloads& found) {
  const AtomicFunction* row = find_atomic(suffix);
  if (row == nullptr || !query.language.offers(kMemoryAtomics)) return false;
  if (query.arguments.empty()) return true;
  const Type& type = *query.arguments[0];
  const bool takes_long = query.language.has(EXT_shader_atomic_int64);
  if (type.is_scalar() && type.value.is_int() && (type.value.bits == 32 || (type.value.bits == 64 && takes_long))) {
    add_atomic(*row, {.type = &type, .needs = Needs::kMemory}, type, found);
  }
  return true;
}

// A parameter has no format, and so passes.
void check_atomic_format(const tree::Expression& image, Location where) {
  using enum spv::ImageFormat;
  const spv::ImageFormat format = variable_of(image)->format;
  if (format != Unknown && format != R32i && format != R32ui && format != R32f) {
    error(where, "an atomic function needs an image whose format is r32i, r32ui or r32f");
  }
}

bool find_on_image(std::string_view suffix, const Query& query, Overloads& found) {
  const AtomicFunction* row = find_atomic(suffix);
  if (row == nullptr || !query.language.offers(kImageAtomics)) return false;
  const Type* image = storage_image_of(query);
  if (image == nullptr || Shape(*image).is(spv::Dim::SubpassData)) return true;
  const Type& type = Shape(*image).component_type();
  if (type.value.is_float() && !(row->on_signed == AtomicOp::kExchange && query.language.offers(kFloatExchange))) {
    return true;
  }
  found.push_back({&type, texel_parameters(*image, Needs::kAtomicImage), false, [row, &type](BuiltInCall call) {
                     check_atomic_format(*call.arguments[0], call.location);
                     Access access = Access::of_texel(call.builder, call.arguments);
                     for (tree::Expression* data : data_from(call.arguments))
                       access.add(ssa::ImageOperand::kData, *data);
                     const ssa::ImageMode mode = {.op = ssa::ImageOp::kAtomic, .atomic = row->mode(type)};
                     return run_now(call.builder, access.make(mode, type));
                   }});
  row->add_data(type, found.back().parameters);
  return true;
}

tree::Expression* read_counter(const BuiltInCall& call) { return run_atomic(call, {AtomicOp::kLoad}, uint_type(), {}); }

tree::Expression* add_to_counter(const BuiltInCall& call, tree::Expression& amount) {
  return run_atomic(call, {AtomicOp::kIAdd}, uint_type(), {amount});
}

tree::Expression* increment_counter(const BuiltInCall& call) {
  return add_to_counter(call, call.builder.integer(uint_type(), 1));
}

// Alone among the atomics, it gives the new value.
tree::Expression* decrement_counter(const BuiltInCall& call) {
  tree::Expression& old = *add_to_counter(call, call.builder.integer(uint_type(), -1));
  return &call.builder.operation(ssa::Op::kISub, {old, call.builder.integer(uint_type(), 1)});
}

tree::Expression* subtract_from_counter(const BuiltInCall& call) {
  return add_to_counter(call, call.builder.operation(ssa::Op::kINeg, {*call.arguments[1]}));
}

bool find_on_counter(std::string_view suffix, const Query& query, Overloads& found) {
  const BuiltInParameter counter = {&atomic_counter_type()};
  if (query.language.is_vulkan()) return false;
  if (suffix.empty() || suffix == "Increment" || suffix == "Decrement") {
    if (!query.language.offers(kCounters)) return false;
    const auto emit = suffix.empty() ? read_counter : suffix == "Increment" ? increment_counter : decrement_counter;
    found.push_back({&uint_type(), {counter}, false, emit});
    return true;
  }

  const bool has_ending = suffix.ends_with("ARB");
  if (has_ending) suffix.remove_suffix(3);
  if (!(has_ending ? query.language.has(ARB_shader_atomic_counter_ops) : query.language.offers({460}))) return false;
  if (suffix == "Subtract") {
    found.push_back({&uint_type(), {counter, {&uint_type()}}, false, subtract_from_counter});
    return true;
  }
  const AtomicFunction* row = find_atomic(suffix);
  if (row != nullptr) add_atomic(*row, counter, uint_type(), found);
  return row != nullptr;
}

struct AtomicPrefix {
  std::string_view text;
  bool (*find)(std::string_view suffix, const Query& query, Overloads& found);
};

constexpr auto kAtomicPrefixes = std::to_array<AtomicPrefix>({
    {"atomicCounter", find_on_counter},
    {"atomic", find_on_memory},
    {"imageAtomic", find_on_image},
});

}  // namespace

bool find_atomics(const Query& query, Overloads& found) {
  for (const auto& [text, find] : kAtomicPrefixes) {
    if (query.name.starts_with(text)) return find(query.name.substr(text.size()), query, found);
  }
  return false;
}

}  // namespace shakedown::glsl::built_ins
