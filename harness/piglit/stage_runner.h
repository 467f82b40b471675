// Runs the invocations of one stage in the interpreter, as an ordinary GPU would, on a script's buffers.

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/support/function_ref.h"
#include "harness/piglit/buffers.h"
#include "oracles/interpreter/interpreter.h"

namespace shakedown::piglit {

struct StageCode {
  const tree::Shader* interface;  // As the front end left it. Its places hold in every later form.
  ShaderView code;
};

// Thrown when a run of a script cannot go on.
struct Abandoned {
  std::string reason;
};

struct Pace {
  uint64_t steps_for_an_invocation;

  // Called every so many steps. A long script is bounded by its steps, and must not be taken for a hang.
  FunctionRef<void()> on_progress;
};

// What one run of a script has cost, and has had to assume.
struct Ledger {
  Pace pace;
  uint64_t steps = 0;
  std::string assumption = {};  // The first undefined thing that was given a value.

  void spend(uint64_t count);
  void spend_memory(uint64_t bytes) { spend(bytes / 2); }  // So the limit on steps bounds memory too.
  void assume(std::string_view what);

  // The bits of `value`, or else 0 and an assumption about `what`.
  uint64_t bits_of(const interpreter::Scalar& value, std::string_view what);
};

using InputSource = FunctionRef<interpreter::Scalar(const interpreter::Place&, ValueType)>;

class StageRunner : interpreter::GivenInputs, public interpreter::CommonMemory {
 public:
  StageRunner(const StageCode& stage, Ledger& ledger);

  // The run lasts until the next. `common` is for a caller that stands between the shader and the buffers.
  const interpreter::Run& run(Buffers& buffers, InputSource inputs, CommonMemory* common = nullptr);

  bool has_changed_buffers() const { return has_changed_buffers_; }  // In the last run.
  interpreter::Scalar output(const interpreter::Place& place) const;

  interpreter::Scalar load(const interpreter::Place& place, ValueType type) override;
  void store(const interpreter::Place& place, ValueType type, const interpreter::Scalar& value) override;
  bool pass_barrier() override { return true; }

 private:
  std::optional<interpreter::Scalar> at(const interpreter::Place& place, ValueType type) const override;
  std::optional<uint64_t> buffer_size(const interpreter::Place& place) const override;
  BufferName storage_at(const interpreter::Place& place) const;

  ShaderView code_;
  Ledger& ledger_;
  std::set<uint64_t> unbound_blocks_;  // The resources of the storage blocks that declare no binding.
  interpreter::Inputs inputs_;
  interpreter::Interpreter interpreter_;
  interpreter::Run run_;

  Buffers* buffers_ = nullptr;
  std::optional<InputSource> source_;
  bool has_changed_buffers_ = false;
};

}  // namespace shakedown::piglit
