#include "core/ssa/clone.h"

#include <unordered_map>

#include "core/alloc/parts.h"
#include "core/support/faults.h"

namespace shakedown::ssa {

class Cloner {
 public:
  // A copy of part of a function has the original's ids, and links into the original's lists of uses.
  static Region& clone_region(alloc::Owner owner, const Region& original, Function& function) {
    Region& copy = alloc::clone(owner, original);
    copy.parent_ = nullptr;
    for (Block& block : copy.blocks()) {
      block.region().function_ = &function;
      function.number(block);
      for (Value& value : block.instructions()) {
        function.number(value);
        value.first_use_ = nullptr;
      }
    }
    for (const Block& block : copy.blocks()) {
      for (const Instruction& instruction : block.instructions()) {
        instruction.for_each_use([](Use& use) { relink(use); });
        if (planted(Fault::kRegisterIndexOnShader) && indexes_register(instruction)) {
          alloc::detail::move_block(instruction.operands().data(), &function.shader(), owner.site());
        }
      }
      if (block.next() != nullptr && block.next()->is<If>()) relink(block.next()->to<If>().condition());
    }
    return copy;
  }

  static void copy_storage(const Region& body, const Function& callee, Function& caller, alloc::Site site) {
    std::unordered_map<const Variable*, Variable*> locals;
    for (const Variable& local : callee.locals()) {
      Variable& copy = alloc::clone({caller, site}, local);
      if (planted(Fault::kClonedLocalSharesName)) copy.name.assign(local, local.name.view());
      caller.add_local(copy);
      locals[&local] = &copy;
    }
    std::vector<Register*> registers(callee.register_count());
    for (const Register& reg : callee.registers()) {
      registers[reg.id] = &alloc::clone({caller, site}, reg);
      caller.add_register(*registers[reg.id]);
    }
    for (const Instruction* instruction : collect(body.blocks())) {
      if (RegisterAccess* access = as_register_access(*instruction)) access->register_ = registers[access->reg().id];
      for (Deref& deref : instruction->derefs_) {
        if (const auto local = locals.find(deref.variable_); local != locals.end()) deref.variable_ = local->second;
      }
    }
  }

 private:
  static bool indexes_register(const Instruction& instruction) {
    const RegisterAccess* access = as_register_access(instruction);
    return access != nullptr && access->index() != nullptr;
  }

  static void relink(Use& use) {
    const Source source = use.source();
    use.value_ = nullptr;
    use.previous_ = nullptr;
    use.set(source);
  }
};

ShaderPtr clone(const Shader& shader, alloc::Site site) { return alloc::clone_root(shader, site); }

Region& clone(alloc::Owner owner, const Region& region) {
  return Cloner::clone_region(owner, region, region.function());
}

Region& clone_body_into(alloc::Owner owner, const Function& callee, Function& caller) {
  Region& body = Cloner::clone_region(owner, callee.body(), caller);
  Cloner::copy_storage(body, callee, caller, owner.site());
  return body;
}

}  // namespace shakedown::ssa
