// One instruction of a module. Every access to an operand is checked.

#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>

#include "core/spirv/reader/failure.h"

namespace shakedown::spirv::reader {

using Id = uint32_t;
using Words = std::span<const uint32_t>;

struct Instruction {
  // The instruction that begins at word `offset` of `module`.
  Instruction(Words module, size_t offset);

  uint32_t operator[](size_t index) const {
    require(index < operands.size(), "an operand is missing");
    return operands[index];
  }

  Words from(size_t first) const {
    require(first <= operands.size(), "an operand is missing");
    return operands.subspan(first);
  }

  // The string that begins at an operand, and the operands after it.
  std::string_view text(size_t first) const;
  Words after_text(size_t first) const { return from(first + text(first).size() / sizeof(uint32_t) + 1); }

  // Makes this the place of a failure that has none yet.
  void blame(Failure& failure) const;

  template <class Step>
  decltype(auto) blamed_for(const Step& step) const {
    try {
      return step();
    } catch (Failure& failure) {
      blame(failure);
      throw;
    }
  }

  Words operands;  // Those after the result type and the result.
  uint32_t begin;
  uint32_t end;
  spv::Op opcode;
  Id type = 0;    // 0 if it has none.
  Id result = 0;  // The same.
};

}  // namespace shakedown::spirv::reader
