#include "core/ssa/registers.h"

#include <map>

#include "core/ssa/builder.h"
#include "core/ssa/dominance.h"
#include "core/ssa/phi_builder.h"

namespace shakedown::ssa {
namespace {

bool is_free_to_remake(const Value& value) { return value.is<Constant>() || value.is<Undef>(); }

void remake_at(Use& use) {
  Builder b(Cursor::before(use));
  const Value& value = use.value();
  use.set({value.is<Constant>() ? b.constant(value.to<Constant>().value()) : b.undef(value.type()), use.swizzle()});
}

// A register, or one element of a register array.
struct Cell {
  std::vector<Block*> writers;
  std::optional<PhiBuilder::Slot> slot;
};

}  // namespace

std::vector<Register*> demote_phis(Block& block) {
  std::vector<Register*> registers;
  Builder loads(Cursor::at_start_of(block));
  const std::vector<Phi*> phis = block.phis();
  // All the loads come first, since the block may be its own predecessor.
  for (Phi* phi : phis) {
    registers.push_back(&loads.reg(phi->type()));
    phi->replace_uses_with(loads.load_register(*registers.back()));
  }
  for (size_t index = 0; index < phis.size(); ++index) {
    for (const PhiSource& source : phis[index]->sources()) {
      Builder(Cursor::at_end_of(source.block())).store_register(*registers[index], source.value());
    }
    phis[index]->remove();
  }
  return registers;
}

std::vector<Register*> demote_escaping_values(BlockRange blocks) {
  std::vector<bool> inside((*blocks.begin()).function().block_count());
  for (const Block& block : blocks) inside[block.id()] = true;

  std::vector<Register*> registers;
  for (Instruction* instruction : collect(blocks)) {
    Register* reg = nullptr;
    for (Use* use : instruction->uses()) {
      if (inside[use->block().id()]) continue;
      if (is_free_to_remake(*instruction)) {
        remake_at(*use);
        continue;
      }
      if (reg == nullptr) {
        Builder b(Cursor::after(*instruction));
        reg = registers.emplace_back(&b.reg(instruction->type()));
        b.store_register(*reg, *instruction);
      }
      use->set({Builder(Cursor::before(*use)).load_register(*reg), use->swizzle()});
    }
  }
  return registers;
}

void rename_registers(PhiBuilder& phis, Function& function, std::span<Register* const> registers) {
  std::vector<bool> chosen(function.register_count());
  for (const Register* reg : registers) chosen[reg->id] = true;

  // An element that is out of range gets a cell like any other: reaching it was undefined behaviour.
  std::map<std::pair<uint32_t, uint64_t>, Cell> cells;
  std::vector<std::pair<RegisterAccess*, Cell*>> accesses;
  for (const Instruction* instruction : collect(function.blocks())) {
    RegisterAccess* access = as_register_access(*instruction);
    if (access == nullptr || !chosen[access->reg().id]) continue;
    Cell& cell = cells[{access->reg().id, access->index() != nullptr ? access->index()->to<Constant>().bits() : 0}];
    if (access->is<StoreRegister>()) cell.writers.push_back(&access->block());
    accesses.emplace_back(access, &cell);
  }

  for (const auto& [access, cell] : accesses) {
    if (!cell->slot) cell->slot = phis.add_slot(access->reg().type, cell->writers);
    if (const auto* store = access->as<StoreRegister>()) {
      phis.write(*cell->slot, access->block(), store->value());
      access->remove();
    } else {
      access->replace_with(phis.read(*cell->slot, access->block()));
    }
  }
  for (Register* reg : registers) function.remove_register(*reg);
}

void promote_registers(Function& function, std::span<Register* const> registers) {
  if (registers.empty()) return;
  PhiBuilder phis(function);
  rename_registers(phis, function, registers);
  phis.finish();
}

void repair_ssa(Function& function) {
  const Dominance& dominance = function.dominance();
  std::optional<PhiBuilder> phis;
  for (Instruction* instruction : collect(function.blocks())) {
    Block* home = &instruction->block();
    std::optional<PhiBuilder::Slot> slot;
    for (Use* next = instruction->first_use(); next != nullptr;) {
      Use& use = *std::exchange(next, next->next());
      if (dominance.dominates(*home, use.block()) && dominance.position(*home) <= dominance.position(use.block())) {
        continue;
      }
      if (is_free_to_remake(*instruction)) {
        remake_at(use);
        continue;
      }
      if (!phis) phis.emplace(function, alloc::Site::current());
      if (!slot) {
        slot = phis->add_slot(instruction->type(), {&home, 1});
        phis->write(*slot, *home, *instruction);
      }
      use.set({phis->read(*slot, use.block()), use.swizzle()});
    }
  }
  if (phis) phis->finish();
}

}  // namespace shakedown::ssa
