// The state of one invocation, and the rules for reading and writing it. It knows variables, but no instructions.

#pragma once

#include <cstdint>
#include <string_view>

#include "core/types/stage.h"
#include "oracles/interpreter/pointer.h"
#include "oracles/interpreter/run.h"

namespace shakedown::interpreter {

// An operation that cannot go on calls stop(), and gives a harmless result. Its caller asks is_running() when it likes.
class Invocation {
 public:
  // The arguments must live until finish(), which completes `run`.
  void start(Stage stage, const Inputs& inputs, const RunOptions& options, Run& run);
  void finish();

  const Inputs& inputs() const { return *inputs_; }
  Bounds bounds() const { return options_.bounds; }

  bool is_running() const { return run_->status == Status::kFinished; }
  void stop(Status status, std::string_view cause);
  void stop_unless_robust(Status status, std::string_view cause);
  void spend(uint64_t steps) {
    run_->steps += steps;
    if (run_->steps > options_.step_budget) stop(Status::kOutOfSteps, "the run did not end in time");
  }

  void cover(uint64_t block) { run_->coverage.set(block % run_->coverage.size()); }

  // The bits of a value that the run's course depends on. `role` is what it is, as in "a condition".
  uint64_t decide(const Scalar& value, std::string_view role);

  // A signed scalar that must be below `length`.
  uint32_t index(const Vector& value, uint32_t length);
  uint32_t index(int64_t number, uint32_t length);

  // The number of children. The inputs give it for a run-time array.
  uint32_t length(const Pointer& pointer) const;

  // Gives a variable the initialiser that it has.
  void initialize(const Variable& variable);

  // A scalar or a vector.
  void load(const Pointer& pointer, Vector& result);
  void store(const Pointer& pointer, const Vector& value);
  Scalar load_component(const Pointer& pointer, unsigned index) {
    return load_scalar(pointer, pointer.component(index), pointer.type->value.element());
  }
  void store_component(const Pointer& pointer, unsigned index, const Scalar& value) {
    store_scalar(pointer, pointer.component(index), pointer.type->value.element(), value);
  }
  void copy(const Pointer& destination, const Pointer& source);

  // As load(), but another invocation may have got there first even with no barrier.
  void load_atomically(const Pointer& pointer, Vector& result);

  void barrier();
  void emit_vertex(uint64_t stream);
  void end_primitive(uint64_t stream);

  // From now on it is a helper: it writes nothing that lasts, and its outputs are lost.
  void discard();
  bool is_discarded() const { return is_discarded_; }

 private:
  struct Cell {
    Place place;
    uint32_t activation = 0;
    Scalar value;
  };

  Scalar load_scalar(const Pointer& pointer, Place place, ValueType type);
  Scalar load_variable(const Pointer& pointer, const Place& place, ValueType type) const;
  void store_scalar(const Pointer& pointer, Place place, ValueType type, const Scalar& value);
  void store_initializer(const Pointer& pointer, const uint64_t*& bits);
  bool is_common(const Place& place) const {
    return options_.common != nullptr && (place.space == Space::kBuffer || place.space == Space::kShared);
  }
  void check_bounds(const Place& place, ValueType type);
  void record_emission(uint64_t code);

  Stage stage_ = Stage::kCompute;
  const Inputs* inputs_ = nullptr;
  RunOptions options_;
  Run* run_ = nullptr;

  PlaceTable<Cell> variables_;  // Private and shared.
  uint32_t vertex_count_ = 0;
  uint32_t emission_count_ = 0;
  bool has_passed_barrier_ = false;
  bool is_discarded_ = false;
};

}  // namespace shakedown::interpreter
