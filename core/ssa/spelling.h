// Internal: how SPIR-V spells an operation. The reader and the writer both work from this column of the tables.

#pragma once

#include <cstdint>

namespace shakedown::ssa {

struct Spelling {
  enum class Set : uint8_t { kNone, kCore, kGlsl };       // kNone: no one instruction says it.
  enum class Part : uint8_t { kWhole, kFirst, kSecond };  // Of a result that is a pair.

  Set set = Set::kNone;
  uint16_t opcode = 0;  // An spv::Op, or a GLSLstd450.
  Part part = Part::kWhole;

  bool operator==(const Spelling&) const = default;
};

}  // namespace shakedown::ssa
