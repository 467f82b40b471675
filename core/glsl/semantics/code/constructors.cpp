// Constructors (GLSL 4.60 section 5.4) and initialisers (section 4.1.11).

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code/conversions.h"
#include "core/glsl/semantics/code/expressions.h"
#include "core/support/limits.h"

namespace shakedown::glsl::code {
namespace {

constexpr Since kMatrixFromMatrix = {120, 100};
constexpr Since kInitializerLists = {420, kNever, {Extension::ARB_shading_language_420pack}};

// `declared`, with each dimension that it leaves out taken from `given`.
const Type& sized_like(TypeTable& types, const Type& declared, const Type& given) {
  if (!declared.is_array() || !given.is_array()) return declared;
  return types.array(sized_like(types, *declared.element, *given.element),
                     declared.length != 0 ? declared.length : given.length);
}

Value construct(Context& context, const Type& type, std::span<const Value> operands) {
  std::vector<tree::Expression*> expressions;
  for (const Value& operand : operands) expressions.push_back(operand.expression);
  const bool is_identity = operands.size() == 1 && &operands[0].type() == &type;
  return {.expression = is_identity ? expressions[0] : &context.builder.construct(type, expressions),
          .is_constant = std::ranges::all_of(operands, &Value::is_constant)};
}

void check_part_count(const Type& type, size_t count, Location where) {
  if (count == 0 || (count != type.length && !type.is_runtime_array())) {
    const std::string needed = type.is_runtime_array() ? "at least 1" : std::to_string(type.length);
    error(where, fmt::format("'{}' is made of {} values, not {}", type_name(type), needed, count));
  }
}

// From one value for each member, element, column or component.
Value construct_from_parts(Context& context, const Type& declared, std::span<Value> parts, Location where) {
  TypeTable& types = context.types();
  const Type& type =
      declared.is_array() ? types.array(sized_like(types, *declared.element, parts[0].type()), parts.size()) : declared;
  if (type.scalar_count > limits::kVariableScalars) {
    not_supported(where, fmt::format("a value of more than {} scalars", limits::kVariableScalars));
  }
  for (size_t index = 0; index < parts.size(); ++index) {
    parts[index].expression = &convert(context, parts[index], type.child(index), "this part");
  }
  return construct(context, type, parts);
}

void check_components(const Context& context, const Type& type, std::span<const Value> arguments, Location where) {
  uint64_t given = 0;
  for (const Value& argument : arguments) {
    if (!has_components(argument.type())) {
      error(argument.location,
            fmt::format("'{}' cannot be made from '{}'", type_name(type), type_name(argument.type())));
    }
    if (type.is_matrix() && argument.type().is_matrix()) {
      context.language.require(kMatrixFromMatrix, argument.location, "making a matrix from a matrix");
      if (arguments.size() == 1) return;
      error(argument.location, "a matrix that is made from a matrix takes no other argument");
    }
    if (given >= type.scalar_count)
      error(argument.location, fmt::format("too many arguments for '{}'", type_name(type)));
    given += argument.type().scalar_count;
  }
  if (given != 1 && given < type.scalar_count) {
    error(where, fmt::format("'{}' needs {} components, but is given {}", type_name(type), type.scalar_count, given));
  }
}

// Vulkan's sampler2D(texture, sampler). Only the constructor's type says whether it compares depths.
void check_texture_and_sampler(const Type& type, std::span<const Value> arguments, Location where) {
  const auto is_its_texture = [&](const Type& texture) {
    ImageTraits format = texture.image;
    format.depth = type.element->image.depth;
    return texture.kind == Type::Kind::kImage && texture.element == type.element->element &&
           format == type.element->image;
  };
  if (arguments.size() != 2 || !is_its_texture(arguments[0].type()) ||
      arguments[1].type().kind != Type::Kind::kSampler) {
    error(where, fmt::format("'{}' is made from a texture of the same kind, and a sampler", type_name(type)));
  }
}

}  // namespace

Value analyze_constructor(Context& context, const Type& type, const ast::Expression& call) {
  const Location where = call.location;
  const bool is_combined = type.kind == Type::Kind::kSampledImage && context.language.is_vulkan();
  if (type.without_arrays().is_void() || (type.has_handles() && !is_combined)) {
    error(where, fmt::format("'{}' has no constructor", type_name(type)));
  }
  if (type.is_array()) context.language.require(kArrayValues, where, "the constructor of an array");

  std::vector<Value> arguments = analyze_arguments(context, call);
  for (Value& argument : arguments) {
    check_read(argument);
    hold(context, argument);
  }
  if (is_combined) {
    check_texture_and_sampler(type, arguments, where);
  } else if (has_components(type)) {
    check_components(context, type, arguments, where);
  } else {
    check_part_count(type, arguments.size(), where);
    return construct_from_parts(context, type, arguments, where);
  }
  return construct(context, type, arguments);
}

Value analyze_initial_value(Context& context, const ast::Expression& initializer, const Type& declared) {
  const Location where = initializer.location;
  if (declared.has_handles()) error(where, fmt::format("'{}' cannot be initialised", type_name(declared)));
  if (initializer.kind != ast::Expression::Kind::kList) {
    Value value = analyze_read(context, initializer);
    value.expression = &convert(context, value, sized_like(context.types(), declared, value.type()), "the initialiser");
    return value;
  }

  context.language.require(kInitializerLists, where, "an initialiser in braces");
  if (declared.is_scalar()) error(where, fmt::format("'{}' cannot be initialised by a list", type_name(declared)));
  check_part_count(declared, initializer.operands.size(), where);
  std::vector<Value> parts;
  for (const ast::Expression& part : initializer.operands) {
    parts.push_back(analyze_initial_value(context, part, declared.child(parts.size())));
  }
  for (Value& part : parts) hold(context, part);

  Value value = construct_from_parts(context, declared, parts, where);
  value.location = where;
  value.follows = last_statement(context);
  return value;
}

}  // namespace shakedown::glsl::code
