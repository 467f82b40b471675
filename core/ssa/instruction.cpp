#include "core/ssa/instruction.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/ssa/control_flow.h"
#include "core/ssa/image.h"

namespace shakedown::ssa {
namespace {

size_t count_uses(const Path& path) {
  return static_cast<size_t>(path.address != nullptr) +
         std::ranges::count_if(path.steps, [](const Path::Step& step) { return step.index != nullptr; });
}

// Demoting changes HelperInvocation, and the validator wants Volatile on the other built-ins that can change.
bool can_change(const Deref& deref) {
  if (!is_read_only(deref.storage())) return deref.variable() == nullptr || !deref.variable()->is_constant;
  const Variable& variable = *deref.variable();
  return variable.decoration(spv::Decoration::Volatile) ||
         variable.decoration(spv::Decoration::BuiltIn) == std::to_underlying(spv::BuiltIn::HelperInvocation);
}

}  // namespace

void Instruction::bind(std::span<const Source> operands, std::span<const Path> paths, alloc::Site site) {
  size_t use_count = operands.size();
  for (const Path& path : paths) use_count += count_uses(path);
  uses_.create({*this, site}, use_count);
  derefs_.create({*this, site}, paths.size());
  operand_count_ = static_cast<uint32_t>(operands.size());

  Use* next_use = uses_.data();
  const auto use = [&](Source source) {
    next_use->bind(*this, source);
    return next_use++;
  };
  for (const Source& operand : operands) use(operand);
  for (size_t index = 0; index < paths.size(); ++index) {
    const Path& path = paths[index];
    Deref& deref = derefs_[index];
    deref.variable_ = path.variable;
    if (path.address != nullptr) deref.address_ = use(*path.address);
    deref.root_type_ = path.root_type;
    deref.type_ = path.type;
    deref.non_uniform_ = path.non_uniform;
    deref.steps_.create(derefs_.as_owner(site), path.steps.size());
    for (size_t depth = 0; depth < path.steps.size(); ++depth) {
      const Path::Step& step = path.steps[depth];
      if (step.index != nullptr) deref.steps_[depth].index = use(*step.index);
      deref.steps_[depth].constant = step.constant;
    }
  }
}

void Instruction::for_each_use(FunctionRef<void(Use&)> visit) const {
  for (Use& use : uses_) visit(use);
  if (const auto* phi = as<Phi>()) {
    for (const PhiSource& source : phi->sources()) visit(source.use());
  }
}

Effect Instruction::effect() const {
  switch (kind()) {
    case Kind::kConstant:
    case Kind::kUndef:
    case Kind::kAlu:
    case Kind::kPhi: return Effect::kPure;
    case Kind::kLoad: return can_change(to<Load>().deref()) ? Effect::kReads : Effect::kPure;
    case Kind::kLoadRegister: return Effect::kReads;
    case Kind::kImage: return to<ImageAccess>().image_effect();
    case Kind::kIntrinsic: return to<Intrinsic>().info().effect;
    default: return Effect::kWrites;
  }
}

std::string_view Instruction::name() const {
  static constexpr auto kJumps =
      std::to_array<std::string_view>({"break", "continue", "return", "kill", "terminate", "unreachable"});
  switch (kind()) {
    case Kind::kConstant: return "constant";
    case Kind::kUndef: return "undef";
    case Kind::kAlu: return to<Alu>().info().name;
    case Kind::kPhi: return "phi";
    case Kind::kLoad: return "load";
    case Kind::kStore: return "store";
    case Kind::kCopy: return "copy";
    case Kind::kLoadRegister: return "load_register";
    case Kind::kStoreRegister: return "store_register";
    case Kind::kAtomic: return info(to<Atomic>().mode().op).name;
    case Kind::kImage: return name_of(to<ImageAccess>().mode().op);
    case Kind::kIntrinsic: return to<Intrinsic>().info().name;
    case Kind::kCall: return "call";
    case Kind::kJump: return kJumps[std::to_underlying(to<Jump>().jump_kind())];
    default: fail("not an instruction");
  }
}

void Instruction::remove() {
  for_each_use([](Use& use) { use.clear(); });
  block_->unlink(*this);
}

void Instruction::replace_with(Value& other) {
  replace_uses_with(other);
  remove();
}

std::string Instruction::label() const {
  return has_result() ? fmt::format("%{} = {}", id(), name()) : std::string(name());
}

void Instruction::list_fields(alloc::Fields& fields) const {
  Value::list_fields(fields);
  fields.refers("block", block_);
  fields.owns("operands", uses_);
  fields.owns("derefs", derefs_);
}

}  // namespace shakedown::ssa
