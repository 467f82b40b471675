// It also prints IR that is malformed, for the structure oracle, so it takes no rule for granted.

#include "core/tree/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/types/listing.h"

namespace shakedown::tree {
namespace {

constexpr auto kShownDecorations = std::to_array<std::pair<spv::Decoration, std::string_view>>({
    {spv::Decoration::DescriptorSet, "set"},
    {spv::Decoration::Binding, "binding"},
    {spv::Decoration::Offset, "offset"},
    {spv::Decoration::Alignment, "align"},
    {spv::Decoration::RowMajor, "row_major"},
    {spv::Decoration::Location, "location"},
    {spv::Decoration::Component, "component"},
    {spv::Decoration::BuiltIn, "built_in"},
});

constexpr auto kJumpNames = std::to_array<std::string_view>({"break", "continue", "return", "discard"});
constexpr auto kDirectionNames = std::to_array<std::string_view>({"in", "out", "inout"});
constexpr auto kPackingNames = std::to_array<std::string_view>({"std140", "std430", "scalar"});

// As the SSA IR spells it, but with the sign of an integer.
std::string type_text(const Type& type) {
  if (type.is_array()) {
    return type.length == 0 ? fmt::format("array<{}>", type_text(*type.element))
                            : fmt::format("array<{}, {}>", type_text(*type.element), type.length);
  }
  if (type.is_struct()) return type.name.view().empty() ? "_" : std::string(type.name.view());
  std::string text = to_string(type);
  if (type.is_numeric() && type.value.is_int() && !type.is_signed) text[0] = 'u';
  return text;
}

std::string decorations_text(std::span<const Decoration> decorations) {
  std::string text;
  for (const auto& [kind, name] : kShownDecorations) {
    const std::optional<uint32_t> operand = find_decoration(decorations, kind);
    if (!operand) continue;
    text += *operand == Decoration::kNoOperand ? fmt::format(" {}", name) : fmt::format(" {}={}", name, *operand);
  }
  return text;
}

// Takes the scalars of one value from the front of `bits`.
std::string value_text(const Type& type, std::span<const uint64_t>& bits) {
  if (type.is_scalar()) {
    if (bits.empty()) return "<nothing>";
    const uint64_t scalar = std::exchange(bits, bits.subspan(1)).front();
    if (type.value.is_int() && !type.is_signed) return fmt::format("{}u", scalar);
    const std::string text = to_string(ConstantValue{type.value, {scalar}});
    const bool looks_whole = text.find_first_not_of("-0123456789") == std::string::npos;
    return type.value.is_float() && looks_whole ? text + ".0" : text;
  }
  std::string text = "{";
  for (uint32_t index = 0; index < type.length; ++index) {
    text += (index == 0 ? "" : ", ") + value_text(type.child(index), bits);
  }
  return text + "}";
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
    for (const Function& each : shader.functions()) {
      blank_line();
      function(each);
    }
    return take();
  }

  void function(const Function& function) {
    std::string parameters;
    for (const Variable& each : function.parameters()) {
      parameters += fmt::format("{}{} {}: {}", parameters.empty() ? "" : ", ",
                                kDirectionNames[std::to_underlying(each.direction)], name(each), type_text(*each.type));
      note(each);
    }
    line(function, fmt::format("function {}({}): {} {{", function.name(), parameters, type_text(function.result())));
    indent();
    for (const Variable& local : function.locals()) line(local, declaration(local));
    outdent();
    indented(&function.body());
    line("}");
  }

  std::string expression(const Node* node) {
    if (node == nullptr) return "<nothing>";
    note(*node);
    const Expression* value = node->as<Expression>();
    if (value == nullptr) return fmt::format("<{}>", name_of(node->kind()));
    const Node* first = node->children().first();
    const Node* second = first != nullptr ? first->next() : nullptr;
    switch (node->kind()) {
      case Node::Kind::kConstant: {
        std::span<const uint64_t> bits = node->to<Constant>().bits();
        return value_text(value->type(), bits);
      }
      case Node::Kind::kReference: return name(node->to<Reference>().variable());
      case Node::Kind::kIndex: {
        const std::string base = expression(first);
        return fmt::format("{}[{}]", base, expression(second));
      }
      case Node::Kind::kField: return expression(first) + "." + member_name(first, node->to<Field>().member());
      case Node::Kind::kSwizzle: return expression(first) + "." + letters(node->to<Swizzle>());
      default: break;
    }
    std::string operands;
    for (const Node& operand : node->children()) operands += (operands.empty() ? "" : ", ") + expression(&operand);
    return fmt::format("{}{}({})", value->is_precise() ? "precise " : "", head(*value), operands);
  }

 private:
  static std::string member_name(const Node* base, uint32_t index) {
    const Expression* value = base != nullptr ? base->as<Expression>() : nullptr;
    if (value == nullptr || index >= value->type().members.size()) return std::to_string(index);
    return std::string(value->type().members[index].name.view());
  }

  static std::string letters(const Swizzle& swizzle) {
    std::string text;
    for (const unsigned component : swizzle.components()) text += "xyzw?"[std::min(component, kMaxComponents)];
    return text;
  }

  static std::string head(const Expression& value) {
    switch (value.kind()) {
      case Node::Kind::kOperation: return std::string(value.to<Operation>().info().name);
      case Node::Kind::kEquality: return value.to<Equality>().is_negated() ? "not_equal" : "equal";
      case Node::Kind::kConstruct: return type_text(value.type());
      case Node::Kind::kCall: return fmt::format("call {}", value.to<Call>().callee().name());
      case Node::Kind::kIntrinsic: return std::string(value.to<Intrinsic>().info().name);
      case Node::Kind::kAtomic: return fmt::format("atomic_{}", info(value.to<Atomic>().mode().op).name);
      case Node::Kind::kImageAccess: return image_head(value.to<ImageAccess>());
      case Node::Kind::kBufferAccess: return fmt::format("at<{}>", type_text(value.type()));
      default: return std::string(name_of(value.kind()));
    }
  }

  static std::string image_head(const ImageAccess& access) {
    std::string roles;
    for (const ssa::ImageOperand role : access.roles())
      roles += fmt::format("{}{}", roles.empty() ? "" : ", ", name_of(role));
    return fmt::format("{}<{}>", name_of(access.mode().op), roles);
  }

  void statement(const Node& node) {
    const Node* first = node.children().first();
    const Node* second = first != nullptr ? first->next() : nullptr;
    if (node.is<Assign>()) {
      const std::string target = expression(first);
      line(node, fmt::format("{} = {}", target, expression(second)));
    } else if (node.is<If>()) {
      line(node, fmt::format("if {} {{", expression(first)));
      two_blocks(second, "else");
    } else if (node.is<Loop>()) {
      line(node, "loop {");
      two_blocks(first, "step");
    } else if (const Jump* jump = node.as<Jump>()) {
      const std::string_view word = kJumpNames[std::to_underlying(jump->jump_kind())];
      line(node, first != nullptr ? fmt::format("{} {}", word, expression(first)) : std::string(word));
    } else {
      line(node, expression(node.is<Evaluate>() ? first : &node));
    }
  }

  void two_blocks(const Node* first, std::string_view second_name) {
    indented(first);
    const Node* second = first != nullptr ? first->next() : nullptr;
    if (second != nullptr && !second->children().empty()) line(fmt::format("}} {} {{", second_name));
    indented(second);
    line("}");
  }

  void indented(const Node* block) {
    if (block == nullptr) return;
    note(*block);
    indent();
    for (const Node& each : block->children()) statement(each);
    outdent();
  }

  void structure(const Type& type) {
    line(fmt::format("{} {} {{", type.is_block ? "block" : "struct", type_text(type)));
    for (const Member& member : type.members) {
      line(fmt::format("  {}: {}{}{}", member.name.view(), type_text(*member.type),
                       member.offset != kNoOffset ? fmt::format(" offset={}", member.offset) : "",
                       decorations_text(member.decorations.span())));
    }
    line("}");
  }

  std::string declaration(const Variable& variable) {
    std::string text =
        fmt::format("{} {}: {}{}", variable.is_constant ? "constant" : name_of(variable.storage), name(variable),
                    type_text(*variable.type), decorations_text(variable.decorations.span()));
    const bool is_varying = variable.storage == Storage::kInput || variable.storage == Storage::kOutput;
    if (variable.type->without_arrays().is_block && !is_varying) {
      text += fmt::format(" {}", kPackingNames[std::to_underlying(variable.packing)]);
    }
    if (variable.packed_length != 0) text += fmt::format(" packed={}", variable.packed_length);
    std::span<const uint64_t> bits = variable.initializer.span();
    return bits.empty() ? text : fmt::format("{} = {}", text, value_text(*variable.type, bits));
  }
};

}  // namespace

std::string to_string(const Shader& shader, const Notes& notes) { return Printer(&notes).shader(shader); }

std::string to_string(const Function& function, const Notes& notes) {
  Printer printer(&notes);
  printer.function(function);
  return printer.take();
}

std::string to_string(const Expression& expression) { return Printer().expression(&expression); }

}  // namespace shakedown::tree
