// A place between two instructions.

#pragma once

#include "core/ssa/control_flow.h"

namespace shakedown::ssa {

struct Cursor {
  Block* block;
  Instruction* next;  // The instruction that follows the place; null at the end of the block.

  static Cursor before(Instruction& instruction) { return {&instruction.block(), &instruction}; }

  // After a phi means after all the phis.
  static Cursor after(Instruction& instruction) {
    return instruction.is<Phi>() ? at_start_of(instruction.block()) : Cursor{&instruction.block(), instruction.next()};
  }

  static Cursor at_start_of(Block& block) { return {&block, block.first_after_phis()}; }  // After its phis.
  static Cursor at_end_of(Block& block) { return {&block, block.jump()}; }                // Before its jump.

  // The last place at which a value for `use` can be computed.
  static Cursor before(const Use& use) {
    return use.user().is_instruction() ? before(static_cast<Instruction&>(use.user())) : at_end_of(use.block());
  }
};

}  // namespace shakedown::ssa
