#include "oracles/interpreter/invocation.h"

#include <fmt/core.h>

#include <utility>

namespace shakedown::interpreter {
namespace {

constexpr uint32_t kDescriptorCount = 1U << 20;  // In a run-time array of them.

// To emit more than `max_vertices` is undefined, and Vulkan promises only 256 for that. A shader that only
// overshoots is still worth comparing, so the run goes on to this many.
constexpr uint32_t kMostVertices = 4096;

}  // namespace

void Invocation::start(Stage stage, const Inputs& inputs, const RunOptions& options, Run& run) {
  stage_ = stage;
  inputs_ = &inputs;
  options_ = options;
  run_ = &run;
  variables_.clear();
  vertex_count_ = emission_count_ = 0;
  has_passed_barrier_ = is_discarded_ = false;

  run.status = Status::kFinished;
  run.why.clear();
  run.tolerated.clear();
  run.operation = {};
  run.steps = 0;
  run.coverage.reset();
  run.memory.clear();
}

// Outputs count only if the invocation was not discarded, and a geometry shader's only once they are emitted.
void Invocation::finish() {
  if (!is_discarded_ && stage_ != Stage::kGeometry) return;
  for (Write& write : run_->memory.writes()) {
    if (write.place.space == Space::kOutput && write.place.element == vertex_count_) write.type = {};
  }
}

void Invocation::stop(Status status, std::string_view cause) {
  if (!is_running()) return;
  run_->status = status;
  run_->why = cause;
}

void Invocation::stop_unless_robust(Status status, std::string_view cause) {
  if (!options_.is_robust) return stop(status, cause);
  if (run_->tolerated.empty()) run_->tolerated = cause;
}

uint64_t Invocation::decide(const Scalar& value, std::string_view role) {
  if (value.is_exact()) return value.bits;
  if (value.is_undefined()) {
    stop_unless_robust(Status::kUndefinedBehaviour, fmt::format("{} is undefined", role));
  } else {
    stop_unless_robust(Status::kUndecided, fmt::format("{} depends on an inexact float", role));
  }
  return 0;
}

uint32_t Invocation::index(const Vector& value, uint32_t length) {
  return index(sign_extend(decide(value.components[0], "an index"), value.type.bits), length);
}

uint32_t Invocation::index(int64_t number, uint32_t length) {
  if (number >= 0 && number < length) return static_cast<uint32_t>(number);
  stop_unless_robust(Status::kUndefinedBehaviour,
                     fmt::format("index {} is out of range for a length of {}", number, length));
  return 0;
}

uint32_t Invocation::length(const Pointer& pointer) const {
  if (!pointer.type->is_runtime_array()) return pointer.type->length;
  return pointer.among_descriptors ? kDescriptorCount : inputs_->array_length(pointer.place, pointer.stride());
}

// Other initialisers are read on demand. They cost the steps that they will take once a pass has made stores of them.
void Invocation::initialize(const Variable& variable) {
  if (variable.initializer.empty() || variable.is_constant || variable.storage == Storage::kUniform) return;
  spend(variable.initializer.size());
  const uint64_t* bits = variable.initializer.data();
  if (variable.storage == Storage::kOutput) store_initializer(Pointer::to(variable), bits);
}

void Invocation::store_initializer(const Pointer& pointer, const uint64_t*& bits) {
  const Type& type = *pointer.type;
  if (type.scalar_count == 0) return;
  if (type.is_numeric() && !type.is_vector()) {
    store_scalar(pointer, pointer.place, type.value, Scalar::exact(*bits++));
    return;
  }
  for (uint32_t child = 0; child < type.length; ++child) store_initializer(pointer.child(child), bits);
}

void Invocation::load(const Pointer& pointer, Vector& result) {
  result.type = pointer.type->value;
  for (unsigned component = 0; component < result.type.components; ++component) {
    result.components[component] = load_scalar(pointer, pointer.component(component), result.type.element());
  }
}

void Invocation::load_atomically(const Pointer& pointer, Vector& result) {
  const bool had_passed_barrier = std::exchange(has_passed_barrier_, true);
  load(pointer, result);
  has_passed_barrier_ = had_passed_barrier;
}

void Invocation::store(const Pointer& pointer, const Vector& value) {
  for (unsigned component = 0; component < value.type.components; ++component) {
    store_scalar(pointer, pointer.component(component), value.type.element(), value.components[component]);
  }
}

void Invocation::copy(const Pointer& destination, const Pointer& source) {
  spend(1);
  if (source.type->is_numeric()) {
    Vector value;
    load(source, value);
    store(destination, value);
    return;
  }
  for (uint32_t child = 0; child < source.type->length && is_running(); ++child) {
    copy(destination.child(child), source.child(child));
  }
}

Scalar Invocation::load_scalar(const Pointer& pointer, Place place, ValueType type) {
  switch (place.space) {
    case Space::kPrivate: return load_variable(pointer, place, type);
    case Space::kShared:
      return is_common(place) ? options_.common->load(place, type) : load_variable(pointer, place, type);
    case Space::kInput:
      if (pointer.is_padding(place)) return Scalar::undefined();
      if (built_in_at(place) == spv::BuiltIn::HelperInvocation) return Scalar::exact(is_discarded_ ? 1 : 0);
      return inputs_->at(place, type);
    case Space::kOutput:
      if (pointer.is_padding(place)) return Scalar::undefined();
      place.element = vertex_count_;
      if (stage_ == Stage::kTessellationControl && has_passed_barrier_ && run_->memory.find(place) == nullptr) {
        return inputs_->at(place, type);
      }
      break;
    default:
      if (type.is_bool() && pointer.holds_word()) return truth_of(load_scalar(pointer, place, ValueType::integer(32)));
      check_bounds(place, type);
      if (is_common(place)) return options_.common->load(place, type);
  }
  return run_->memory.load(*inputs_, place, type);
}

Scalar Invocation::load_variable(const Pointer& pointer, const Place& place, ValueType type) const {
  const Cell* cell = variables_.find(place);
  if (cell != nullptr && cell->activation == pointer.activation) return cell->value;
  const Variable* variable = pointer.variable;
  if (variable == nullptr) return Scalar::undefined();
  if (!variable->initializer.empty()) {
    // Shared memory can start only as zeros, however it is laid out.
    return Scalar::exact(place.space == Space::kShared ? 0 : variable->initializer[place.offset / kSlotBytes]);
  }
  if (place.space != Space::kShared || !has_passed_barrier_) return Scalar::undefined();
  // Another invocation wrote it.
  return inputs_->in_shared(*variable->type, place.offset, type);
}

void Invocation::store_scalar(const Pointer& pointer, Place place, ValueType type, const Scalar& value) {
  if (place.space == Space::kPrivate || (place.space == Space::kShared && !is_common(place))) {
    variables_[place] = {place, pointer.activation, value};
  } else if (place.space == Space::kOutput) {
    place.element = vertex_count_;
    if (!pointer.is_padding(place)) run_->memory.store(place, type, value);
  } else if (!is_discarded_) {
    if (type.is_bool() && pointer.holds_word()) type = kBooleanWord;
    check_bounds(place, type);
    if (is_common(place)) return options_.common->store(place, type, value);
    run_->memory.store(place, type, value);
  }
}

void Invocation::check_bounds(const Place& place, ValueType type) {
  if (inputs_->holds(place, byte_size(type))) return;
  stop_unless_robust(Status::kUndefinedBehaviour,
                     fmt::format("offset {} is past the end of the given buffer", place.offset));
}

void Invocation::barrier() {
  has_passed_barrier_ = true;
  if (options_.common != nullptr && !options_.common->pass_barrier()) stop(Status::kAtBarrier, "it waits at a barrier");
}

// Each vertex has outputs of its own, so those of the next start undefined.
void Invocation::emit_vertex(uint64_t stream) {
  if (vertex_count_ == kMostVertices) {
    return stop(Status::kUndefinedBehaviour, fmt::format("it emits over the limit of {} vertices", kMostVertices));
  }
  record_emission(emission_code(false, stream));
  ++vertex_count_;
}

// There may be any number of these, but each is kept. Those that must be of empty primitives pay for that in steps.
void Invocation::end_primitive(uint64_t stream) {
  if (emission_count_ > 2 * kMostVertices) spend(sizeof(Write));
  record_emission(emission_code(true, stream));
}

void Invocation::record_emission(uint64_t code) {
  const Place place = {.space = Space::kEmission, .offset = emission_count_++ * kSlotBytes};
  run_->memory.store(place, ValueType::integer(64), Scalar::exact(code));
}

void Invocation::discard() {
  is_discarded_ = true;
  run_->memory.store(kDiscardFlag, ValueType::boolean(), Scalar::exact(1));
}

}  // namespace shakedown::interpreter
