// It also prints IR that is malformed, for the structure oracle, so it takes no rule for granted.

#include "core/ssa/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/ssa/image.h"
#include "core/types/listing.h"

namespace shakedown::ssa {
namespace {

constexpr auto kShownDecorations = std::to_array<std::pair<spv::Decoration, std::string_view>>({
    {spv::Decoration::DescriptorSet, "set"},
    {spv::Decoration::Binding, "binding"},
    {spv::Decoration::Location, "location"},
    {spv::Decoration::Component, "component"},
    {spv::Decoration::BuiltIn, "built_in"},
});

void append_item(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

std::string use_text(const Use& use) {
  if (!use.is_set()) return "<nothing>";
  std::string text = fmt::format("%{}", use.value().id());
  if (use.source().is_whole()) return text;
  text += '.';
  for (unsigned index = 0; index < std::min<unsigned>(use.swizzle().count, kMaxComponents); ++index) {
    text += "xyzw?"[std::min(use.swizzle()[index], kMaxComponents)];
  }
  return text;
}

std::string member_name(const Type& type, uint32_t index) {
  const std::string_view name = index < type.members.size() ? type.members[index].name.view() : "";
  return name.empty() ? std::to_string(index) : std::string(name);
}

class Printer : public Listing {
 public:
  using Listing::Listing;

  std::string shader(const Shader& shader) {
    line(shader, fmt::format("shader {}", name_of(shader.stage())));
    for (const Type& type : shader.types().types()) {
      if (type.is_struct()) structure(type);
    }
    for (const Variable& global : shader.globals()) line(global, declaration(global));
    for (const Function& each : shader.functions()) function(each);
    return take();
  }

  std::string instruction(const Instruction& instruction) {
    std::string text;
    if (instruction.has_result()) text = fmt::format("%{}: {} = ", instruction.id(), to_string(instruction.type()));
    if (instruction.is<Alu>() && instruction.to<Alu>().is_precise()) text += "precise ";
    text += instruction.name();
    const std::string list = arguments(instruction);
    return list.empty() ? text : text + " " + list;
  }

  std::string deref(const Deref& deref) {
    std::string text = deref.is_non_uniform() ? "non_uniform " : "";
    if (deref.variable() != nullptr) text += name(*deref.variable());
    if (deref.address() != nullptr)
      text += fmt::format("({} at {})", to_string(deref.root_type()), use_text(*deref.address()));
    const Type* type = &deref.root_type();
    for (const Step& step : deref.steps()) {
      if (type != nullptr && type->is_struct()) {
        text += "." + member_name(*type, step.constant);
        type = step.constant < type->length ? &type->child(step.constant) : nullptr;
      } else {
        text += fmt::format("[{}]", step.index != nullptr ? use_text(*step.index) : std::to_string(step.constant));
        type = type != nullptr ? type->element : nullptr;
      }
    }
    return text;
  }

 private:
  void structure(const Type& type) {
    std::string members;
    for (uint32_t index = 0; index < type.members.size(); ++index) {
      const Member& member = type.members[index];
      append_item(members, fmt::format("{}: {}", member_name(type, index), to_string(*member.type)));
      if (member.offset != kNoOffset) members += fmt::format(" at {}", member.offset);
    }
    line(type, fmt::format("{} {{ {} }}", to_string(type), members));
  }

  std::string declaration(const Variable& variable) {
    std::string text = fmt::format("{} {}: {}", variable.is_constant ? "constant" : name_of(variable.storage),
                                   name(variable), to_string(*variable.type));
    for (const auto& [kind, word] : kShownDecorations) {
      if (const auto operand = variable.decoration(kind)) text += fmt::format(" {}({})", word, *operand);
    }
    std::string initializer;
    for (const uint64_t bits : variable.initializer) append_item(initializer, fmt::format("{:#x}", bits));
    return initializer.empty() ? text : fmt::format("{} = {{{}}}", text, initializer);
  }

  void function(const Function& function) {
    blank_line();
    line(function, fmt::format("function {} {{", function.name()));
    indent();
    for (const Variable& parameter : function.parameters()) line(parameter, "parameter " + declaration(parameter));
    for (const Variable& local : function.locals()) line(local, declaration(local));
    for (const Register& reg : function.registers()) {
      const std::string length = reg.is_array() ? fmt::format("[{}]", reg.length) : "";
      line(reg, fmt::format("register {}: {}{}", reg.label(), to_string(reg.type), length));
    }
    outdent();
    region(function.body());
    line("}");
  }

  void region(const Region& nodes) {
    indent();
    for (const FlowNode& node : nodes.nodes()) {
      if (const auto* block = node.as<Block>()) {
        line(node, block->label() + ":");
        indent();
        for (const Instruction& each : block->instructions()) line(each, instruction(each));
        outdent();
      } else if (const auto* branch = node.as<If>()) {
        line(node, fmt::format("if {} {{", use_text(branch->condition())));
        region(branch->then_region());
        line("} else {");
        region(branch->else_region());
        line("}");
      } else {
        line(node, "loop {");
        region(node.to<Loop>().body());
        line("}");
      }
    }
    outdent();
  }

  std::string arguments(const Instruction& instruction) {
    std::string list;
    if (const auto* constant = instruction.as<Constant>()) list = to_string(constant->value());
    if (const auto* call = instruction.as<Call>()) list = call->callee().name();
    if (const RegisterAccess* access = as_register_access(instruction)) list = access->reg().label();
    if (const auto* phi = instruction.as<Phi>()) {
      for (const PhiSource& source : phi->sources()) {
        append_item(list, fmt::format("{}: {}", source.block().label(), use_text(source.use())));
      }
    }
    for (const Deref& place : instruction.derefs()) append_item(list, deref(place));

    const auto* image = instruction.as<ImageAccess>();
    for (size_t index = 0; index < instruction.operands().size(); ++index) {
      const std::string operand = use_text(instruction.operand(index));
      append_item(list, image != nullptr ? fmt::format("{} {}", name_of(image->role(index)), operand) : operand);
    }
    if (image != nullptr) {
      if (image->mode().op == ImageOp::kAtomic) append_item(list, info(image->mode().atomic.op).name);
      if (image->mode().projective) append_item(list, "projective");
      if (image->mode().gives_residency) append_item(list, "residency");
    }
    const auto* intrinsic = instruction.as<Intrinsic>();
    if (intrinsic != nullptr && intrinsic->info().shape.contains('l')) {
      append_item(list, std::to_string(intrinsic->literal()));
    }
    return list;
  }
};

}  // namespace

std::string to_string(const Shader& shader, const Notes& notes) { return Printer(&notes).shader(shader); }

std::string to_string(const Instruction& instruction) { return Printer().instruction(instruction); }

std::string to_string(const Deref& deref) { return Printer().deref(deref); }

}  // namespace shakedown::ssa
