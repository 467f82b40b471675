#include "harness/piglit/stage_runner.h"

#include <fmt/core.h>

#include "core/glsl/semantics/bindings.h"
#include "harness/piglit/limits.h"
#include "oracles/interpreter/pointer.h"

namespace shakedown::piglit {

using interpreter::Place;
using interpreter::Scalar;
using interpreter::Space;
using interpreter::Status;

void Ledger::spend(uint64_t count) {
  constexpr uint64_t kStepsBetweenReports = 1U << 16;
  steps += count;
  if (steps % kStepsBetweenReports < count) pace.on_progress();
  if (steps > kScriptSteps) throw Abandoned{fmt::format("the script takes over {} steps", kScriptSteps)};
}

void Ledger::assume(std::string_view what) {
  if (assumption.empty()) assumption = what;
}

uint64_t Ledger::bits_of(const Scalar& value, std::string_view what) {
  if (value.is_exact()) return value.bits;
  if (assumption.empty()) assume(fmt::format("{} is undefined", what));
  return 0;
}

StageRunner::StageRunner(const StageCode& stage, Ledger& ledger)
    : code_(stage.code), ledger_(ledger), inputs_({.given = this}, 0, 0) {
  for (const tree::Variable& global : stage.interface->globals()) {
    if (global.storage != Storage::kBuffer || global.has_declared_binding) continue;
    unbound_blocks_.insert(interpreter::Pointer::to(global).place.resource);
  }
}

const interpreter::Run& StageRunner::run(Buffers& buffers, InputSource inputs, CommonMemory* common) {
  constexpr uint64_t kStepsToStart = 16;
  buffers_ = &buffers;
  source_ = inputs;
  has_changed_buffers_ = false;
  interpreter_.run(code_, inputs_,
                   {.step_budget = ledger_.pace.steps_for_an_invocation,
                    .bounds = interpreter::Bounds::kNominal,
                    .common = common != nullptr ? common : this,
                    .is_robust = true},
                   run_);
  if (run_.status != Status::kFinished && run_.status != Status::kAtBarrier) {
    throw Abandoned{fmt::format("in the {} stage, {}", name_of(code_.stage()), run_.why)};
  }
  ledger_.assume(run_.tolerated);
  ledger_.spend(kStepsToStart + run_.steps);
  return run_;
}

Scalar StageRunner::output(const Place& place) const {
  const interpreter::Write* write = run_.memory.find(place);
  return write != nullptr ? write->value : Scalar::undefined();
}

// In OpenGL a block with no binding has 0, and the elements of an array of blocks have one binding each.
BufferName StageRunner::storage_at(const Place& place) const {
  using enum BindingPoint::Target;
  const auto binding = static_cast<uint32_t>(place.resource);
  if (place.resource == interpreter::bound_resource(glsl::kAtomicCounterSet, binding)) {
    return BufferName::bound_at({kAtomicCounters, binding});
  }
  return BufferName::bound_at({kStorage, unbound_blocks_.contains(place.resource) ? 0 : binding + place.element});
}

Scalar StageRunner::load(const Place& place, ValueType type) {
  return Scalar::exact(buffers_->load(storage_at(place), place.offset, type));
}

void StageRunner::store(const Place& place, ValueType type, const Scalar& value) {
  const uint64_t bits = ledger_.bits_of(value, "a value that is stored in a buffer");
  has_changed_buffers_ |= buffers_->store(storage_at(place), place.offset, type, bits);
}

std::optional<Scalar> StageRunner::at(const Place& place, ValueType type) const {
  if (place.space == Space::kInput) return (*source_)(place, type);
  if (place.space != Space::kUniform) return std::nullopt;
  return Scalar::exact(buffers_->load(BufferName::of_uniform(code_.stage(), place), place.offset, type));
}

std::optional<uint64_t> StageRunner::buffer_size(const Place& place) const {
  if (place.space != Space::kBuffer) return std::nullopt;
  return buffers_->size(storage_at(place));
}

}  // namespace shakedown::piglit
