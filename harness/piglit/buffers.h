// The bytes behind a program's uniforms, storage blocks and atomic counters.
//
// A copy shares them until one side writes, so a draw can keep the state that it saw, and shade its pixels later.

#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/types/stage.h"
#include "harness/piglit/commands.h"
#include "oracles/interpreter/place.h"

namespace shakedown::piglit {

struct BufferName {
  enum class Kind : uint8_t { kUniforms, kStorage, kAtomicCounters };

  static BufferName bound_at(BindingPoint point) {
    const bool is_storage = point.target == BindingPoint::Target::kStorage;
    return {.kind = is_storage ? Kind::kStorage : Kind::kAtomicCounters, .number = point.index};
  }

  // Each stage lays out its uniforms for itself.
  static BufferName of_uniform(Stage stage, const interpreter::Place& place) {
    return {Kind::kUniforms, place.resource, place.element, stage};
  }

  Kind kind = Kind::kUniforms;
  uint64_t number = 0;
  uint32_t element = 0;
  Stage stage = {};

  auto operator<=>(const BufferName&) const = default;
};

class Buffers {
 public:
  uint64_t size(const BufferName& name) const;
  uint64_t total_size() const;
  void resize(const BufferName& name, uint64_t size);  // New bytes are zero.

  // Past the end a load gives 0, and a store is lost. A store says whether it changed anything.
  uint64_t load(const BufferName& name, uint64_t offset, ValueType type) const;
  bool store(const BufferName& name, uint64_t offset, ValueType type, uint64_t bits);

 private:
  using Bytes = std::vector<uint8_t>;

  Bytes& unshared(const BufferName& name);

  std::map<BufferName, std::shared_ptr<Bytes>> bytes_;
};

}  // namespace shakedown::piglit
