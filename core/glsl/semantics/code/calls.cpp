// Calls: finding the function, checking each argument, and copying in and out (GLSL 4.60 section 6.1.1).
//
//   y = f(a[i], b)   =>   index = i; argument = a[index]; result = f(argument, b); a[index] = argument; y = result;

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/glsl/semantics/code/expressions.h"
#include "core/glsl/semantics/code/overloads.h"
#include "core/glsl/semantics/declarations.h"

namespace shakedown::glsl::code {
namespace {

using Needs = BuiltInParameter::Needs;
using tree::Direction;

constexpr Since kFunctionsOverloadBuiltIns = {130, 100};  // Before that, they hide them.
constexpr Since kOneNameSpace = {120, 100};               // Before that, a variable hides no function.
constexpr Since kConstantCalls = {120, 100};
constexpr Since kSwizzledInterpolants = {440, kNever};

// One that an image cannot lose by being passed to a function.
struct LastingQualifier {
  bool MemoryAccess::* flag;
  std::string_view word;
  Since may_be_lost = {};
};

constexpr auto kLastingQualifiers = std::to_array<LastingQualifier>({
    {&MemoryAccess::restrict, "restrict", {420, 310}},
    {&MemoryAccess::coherent, "coherent"},
    {&MemoryAccess::is_volatile, "volatile"},
    {&MemoryAccess::read_only, "readonly"},
    {&MemoryAccess::write_only, "writeonly"},
});

bool is_place_in(const Value& value, Storage storage) {
  return value.is_place && tree::variable_of(*value.expression)->storage == storage;
}

void check_need(Context& context, Needs needs, const Value& argument) {
  const Location where = argument.location;
  switch (needs) {
    case Needs::kValue: return;
    case Needs::kConstant:
      if (!argument.is_constant) error(where, "this argument must be a constant expression");
      return;
    case Needs::kInterpolant:
      if (!is_place_in(argument, Storage::kInput)) error(where, "this argument must be an input, or a part of one");
      if (argument.expression->is<tree::Swizzle>()) {
        context.language.require(kSwizzledInterpolants, where, "interpolating a swizzle");
      }
      return;
    case Needs::kMemory:
      if (!is_place_in(argument, Storage::kBuffer) && !is_place_in(argument, Storage::kShared)) {
        error(where, "this argument must be in a storage block or in a shared variable");
      }
      return check_write(context, argument);
    case Needs::kReadImage:
    case Needs::kWrittenImage:
    case Needs::kAtomicImage:
      if (needs != Needs::kWrittenImage && argument.access.write_only) error(where, "cannot read a writeonly image");
      if (needs != Needs::kReadImage && argument.access.read_only) error(where, "cannot write to a readonly image");
      return;
  }
}

void check_handle(const Language& language, const ParameterSymbol& parameter, const Value& argument) {
  if (argument.expression->is<tree::Construct>()) {
    not_supported(argument.location, "the constructor of a sampler as the argument of a function that is not built in");
  }
  for (const auto& [flag, word, may_be_lost] : kLastingQualifiers) {
    if (argument.access.*flag && !(parameter.access.*flag) && !language.offers(may_be_lost)) {
      error(argument.location, fmt::format("the argument is {}, but the parameter is not", word));
    }
  }
}

// Checks the arguments, and sees to it that none is changed by the effects of a later one.
void settle_arguments(Context& context, const Overload& callee, std::span<Value> arguments) {
  for (size_t index = 0; index < arguments.size(); ++index) {
    const BuiltInParameter& parameter = callee.parameters[index];
    Value& argument = arguments[index];
    if (parameter.direction != Direction::kOut) check_read(argument);
    if (parameter.direction != Direction::kIn) check_write(context, argument);
    check_need(context, parameter.needs, argument);
    if (callee.declared != nullptr && parameter.type->has_handles()) {
      check_handle(context.language, callee.declared->parameters[index], argument);
    }

    if (parameter.direction != Direction::kIn || takes_place(parameter)) {
      hold_place(context, argument);
    } else {
      hold(context, argument);
    }
  }
}

struct CopyOut {
  tree::Expression* place;
  tree::Variable* temporary;
};

tree::Expression& pass(Context& context, const BuiltInParameter& parameter, Value argument,
                       std::vector<CopyOut>& copies) {
  tree::Builder& b = context.builder;
  if (takes_place(parameter)) return *argument.expression;
  if (parameter.direction == Direction::kIn) {
    argument.expression = &b.convert(*argument.expression, *parameter.type);
    return parameter.needs == Needs::kConstant ? fold(context, argument) : *argument.expression;
  }
  tree::Variable& temporary = add_temporary(context, *parameter.type, "argument", argument.location);
  b.pin_indices(*argument.expression);
  if (parameter.direction == Direction::kInOut) b.assign(temporary, b.copy(*argument.expression));
  copies.push_back({argument.expression, &temporary});
  return b.reference(temporary);
}

// `operands` has those that come before the arguments.
Value emit_call(Context& context, const Overload& callee, std::vector<tree::Expression*> operands,
                std::span<Value> arguments, Location where) {
  tree::Builder& b = context.builder;
  settle_arguments(context, callee, arguments);
  std::vector<CopyOut> copies;
  for (size_t index = 0; index < arguments.size(); ++index) {
    operands.push_back(&pass(context, callee.parameters[index], arguments[index], copies));
  }

  Value result;
  if (callee.built_in != nullptr) {
    const bool are_constant = std::ranges::all_of(arguments, &Value::is_constant);
    result.expression = callee.built_in->emit({b, where, operands, are_constant});
    result.is_constant = callee.built_in->folds && context.language.offers(kConstantCalls) && are_constant;
    if (result.expression != nullptr && !copies.empty()) result = save(context, *result.expression, "result", where);
  } else {
    const tree::Function& function = *callee.declared->function;
    context.program.calls.push_back({&b.function(), &function, where});
    if (function.result().is_void()) {
      b.evaluate(b.call(function, operands));
    } else {
      result = save(context, b.call(function, operands), "result", where);
    }
  }
  for (const auto& [place, temporary] : copies) b.assign(*place, b.convert(b.reference(*temporary), place->type()));
  return result;
}

// GLSL 4.60 section 8.16: every invocation of a patch must be certain to reach it.
void check_patch_barrier(const Context& context, Location where) {
  const tree::Function& function = context.builder.function();
  if (function.name() != "main" || context.builder.cursor().block != &function.body()) {
    error(where, "in a tessellation control shader, barrier() must be in main, and outside all control flow");
  }
  tree::for_each<tree::Jump>(function.body(), [&](const tree::Jump& jump) {
    if (jump.jump_kind() == tree::JumpKind::kReturn) error(where, "barrier() cannot come after a return");
  });
}

bool has_ftransform(const Language& language) {
  return language.stage == Stage::kVertex && !language.is_es && !language.is_vulkan() &&
         (language.is_compatibility || language.has(Extension::ARB_compatibility));
}

Value fixed_function_transform(Context& context, Location where) {
  const Value matrix = analyze_name(context, "gl_ModelViewProjectionMatrix", where);
  const Value vertex = analyze_name(context, "gl_Vertex", where);
  return {.expression = &context.builder.product(*matrix.expression, *vertex.expression)};
}

// It is not followed through the code: with the extension, any index of a descriptor is taken to be non-uniform.
Value analyze_non_uniform(Context& context, const ast::Expression& call) {
  if (call.operands.size() != 1) error(call.location, "nonuniformEXT takes one argument");
  const Value value = analyze_read(context, call.operand(0));
  return {.expression = value.expression, .is_constant = value.is_constant, .access = value.access};
}

// The parser reads the subscripts of `shade[i](n)` as the dimensions of a type.
tree::Expression& select_subroutine(Context& context, const ast::TypeSpecifier& callee) {
  Value selector = analyze_name(context, callee.name.view(), callee.location);
  for (const ast::Expression& subscript : callee.dimensions) {
    selector = analyze_index(context, selector, subscript, subscript.location);
    selector.follows = last_statement(context);
  }
  if (selector.type().is_array()) error(callee.location, "an array of subroutines cannot be called");
  return *save(context, *selector.expression, "subroutine", callee.location).expression;
}

}  // namespace

Value analyze_call(Context& context, const ast::Expression& call) {
  if (const Type* type = find_type(context, *call.callee)) return analyze_constructor(context, *type, call);
  const Language& language = context.language;
  const std::string_view name = call.callee->name.view();
  const Location where = call.location;
  if (name == "nonuniformEXT" && language.has(Extension::EXT_nonuniform_qualifier)) {
    return analyze_non_uniform(context, call);
  }

  const Symbol* symbol = find_symbol(context, name, where);
  if (symbol != nullptr && symbol->overloads.empty()) {
    if (language.offers(kOneNameSpace)) error(where, fmt::format("'{}' is not a function", name));
    symbol = nullptr;
  }
  std::vector<tree::Expression*> leading;
  if (symbol != nullptr && is_subroutine_uniform(*symbol)) {
    leading.push_back(&select_subroutine(context, *call.callee));
  } else if (!call.callee->dimensions.empty()) {
    error(where, fmt::format("'{}' is not a type", name));
  }
  if (symbol == nullptr && name == "ftransform" && call.operands.empty() && has_ftransform(language)) {
    return fixed_function_transform(context, where);
  }
  const bool sees_built_ins =
      (symbol == nullptr || language.offers(kFunctionsOverloadBuiltIns)) && is_built_in_function(name, language);
  if (symbol == nullptr && !sees_built_ins) {
    error(where, fmt::format("no function '{}' is declared, or built into this stage of {}", name, language.name()));
  }

  std::vector<Value> arguments = analyze_arguments(context, call);
  std::vector<const Type*> types;
  for (const Value& argument : arguments) types.push_back(&argument.type());

  std::vector<BuiltInFunction> built_ins;
  if (sees_built_ins) built_ins = find_built_in_functions(name, language, types, context.types());
  std::vector<Overload> overloads;
  if (symbol != nullptr) overloads = candidates_among(*symbol, types);
  for (const BuiltInFunction& function : built_ins) overloads.push_back(overload_of(function));

  const Overload& callee = choose_overload(language, overloads, types, name, where);
  if (callee.built_in != nullptr && name == "barrier" && language.stage == Stage::kTessellationControl) {
    check_patch_barrier(context, where);
  }
  return emit_call(context, callee, std::move(leading), arguments, where);
}

}  // namespace shakedown::glsl::code
