// Statements other than switch (GLSL 4.60 chapter 6).

#include "core/glsl/semantics/code/statements.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/code/conversions.h"
#include "core/glsl/semantics/code/expressions.h"
#include "core/glsl/semantics/declarations.h"

namespace shakedown::glsl {
namespace code {
namespace {

using tree::JumpKind;

constexpr Since kConvertedResults = {420, kNever, {Extension::ARB_shading_language_420pack}};

// Of an else-if chain, in one nest of Ifs.
constexpr unsigned kMaxNestedArms = 32;

void require_fragment_stage(const Context& context, Location where, std::string_view word) {
  if (context.language.stage != Stage::kFragment) error(where, fmt::format("only a fragment shader can {}", word));
}

// The `bool more = ...` of a while or a for.
Value declare_condition(Context& context, const ast::Declaration& declaration) {
  declare(context, declaration);
  const ast::Declarator& declarator = *declaration.declarators.first();
  const Value value = analyze_name(context, declarator.name.view(), declarator.location);
  if (&value.type() != &bool_type()) {
    error(value.location, fmt::format("a condition must be a 'bool', not '{}'", type_name(value.type())));
  }
  return value;
}

// The parser knows no names, so it takes the empty declarations `Light;` and `Light[2];` for expressions.
bool is_struct_type(Context& context, const ast::Expression& expression) {
  using enum ast::Expression::Kind;
  if (expression.kind == kName) {
    const Symbol* symbol = context.symbols.find(expression.name.view());
    return symbol != nullptr && symbol->kind == Symbol::Kind::kStruct;
  }
  if (expression.kind != kIndex || !is_struct_type(context, expression.operand(0))) return false;
  const ast::Expression& size = expression.operand(1);
  if (size.kind != kUnsized && constant_integer(context, size, "an array's size") <= 0) {
    error(size.location, "an array's size must be positive");
  }
  return true;
}

}  // namespace

void Body::add(const ast::Statement& statement) {
  const Location where = statement.location;
  using enum ast::Statement::Kind;
  switch (statement.kind) {
    case kEmpty: return;
    case kExpression:
      if (!is_struct_type(context_, *statement.expression)) analyze_effects(context_, *statement.expression);
      return;
    case kDeclaration: return declare(context_, *statement.declaration);
    case kCompound: {
      const Scope scope(context_);
      return add_unscoped(statement);
    }
    case kIf: return add_if(statement);
    case kSwitch: return add_switch(statement);
    case kCase:
    case kDefault: error(where, "a label must be directly inside the braces of a switch");
    case kWhile:
    case kFor: return add_while_or_for(statement);
    case kDoWhile: return add_do_while(statement);
    case kBreak:
      if (breakables_.empty()) error(where, "'break' must be inside a loop or a switch");
      b_.jump(JumpKind::kBreak);
      return;
    case kContinue: return add_continue(where);
    case kReturn: return add_return(statement);
    case kDiscard:
      require_fragment_stage(context_, where, "discard");
      b_.jump(JumpKind::kDiscard);
      return;
    case kDemote:
      require_fragment_stage(context_, where, "demote");
      b_.evaluate(b_.intrinsic(ssa::IntrinsicOp::kDemote, void_type()));
      return;
  }
}

void Body::add_unscoped(const ast::Statement& statement) {
  if (statement.kind != ast::Statement::Kind::kCompound) return add(statement);
  for (const ast::Statement& each : statement.statements) add(each);
}

void Body::add_scoped(const ast::Statement& statement, tree::Block& block) {
  const Detour detour(context_, block);
  const Scope scope(context_);
  add_unscoped(statement);
}

// A long chain is cut into nests that follow one another, so that its length does not become the depth of the tree:
//
//   if (a) ... else if (b) ... else rest = true;   if (rest) { rest = false; if (c) ... else ... }
void Body::add_if(const ast::Statement& statement) {
  const tree::Cursor outside = b_.cursor();
  const Detour come_back(context_, outside);
  tree::Variable* rest = nullptr;

  const ast::Statement* arm = &statement;
  for (unsigned count = 0; arm != nullptr && arm->kind == ast::Statement::Kind::kIf; arm = arm->otherwise, ++count) {
    if (count > 0 && count % kMaxNestedArms == 0) {
      const tree::Cursor innermost = b_.cursor();
      b_.at(outside);
      if (rest == nullptr) rest = &flag_before(last_statement(context_)->to<tree::Statement>(), "rest");
      const tree::If& next_nest = add_branch(context_, b_.reference(*rest), arm->location);
      b_.at(innermost).assign(*rest, b_.boolean(true));
      b_.at_end_of(next_nest.then_block()).assign(*rest, b_.boolean(false));
    }
    const Value condition = analyze_condition(context_, *arm->expression);
    const tree::If& branch = add_branch(context_, *condition.expression, arm->location);
    add_scoped(*arm->body, branch.then_block());
    b_.at_end_of(branch.else_block());
  }
  if (arm != nullptr) add_scoped(*arm, *b_.cursor().block);
}

// The body shares the scope of what the header declares.
void Body::add_while_or_for(const ast::Statement& statement) {
  const Scope scope(context_);
  if (statement.start != nullptr) add(*statement.start);
  tree::Loop& loop = add_loop(context_, statement.location);
  const Detour in_body(context_, loop.body());
  add_loop_test(statement);
  if (statement.step != nullptr) {
    const Detour in_step(context_, loop.step());
    analyze_effects(context_, *statement.step);
  }
  breakables_.push_back({&loop});
  add_unscoped(*statement.body);
  breakables_.pop_back();
}

void Body::add_do_while(const ast::Statement& statement) {
  tree::Loop& loop = add_loop(context_, statement.location);
  breakables_.push_back({&loop});
  add_scoped(*statement.body, loop.body());
  breakables_.pop_back();
  const Detour in_step(context_, loop.step());
  add_loop_test(statement);
}

void Body::add_loop_test(const ast::Statement& statement) {
  if (statement.expression == nullptr && statement.declaration == nullptr) return;
  const Value condition = statement.expression != nullptr ? analyze_condition(context_, *statement.expression)
                                                          : declare_condition(context_, *statement.declaration);
  const tree::If& exit =
      add_branch(context_, b_.operation(ssa::Op::kBNot, {*condition.expression}), condition.location);
  const Detour detour(context_, exit.then_block());
  b_.jump(JumpKind::kBreak);
}

void Body::add_continue(Location where) {
  if (std::ranges::all_of(breakables_, &Breakable::is_switch)) error(where, "'continue' must be inside a loop");
  Breakable& innermost = breakables_.back();
  if (innermost.is_switch) {
    if (innermost.continues == nullptr) innermost.continues = &flag_before(*innermost.loop, "continues");
    b_.assign(*innermost.continues, b_.boolean(true));
  }
  b_.jump(innermost.is_switch ? JumpKind::kBreak : JumpKind::kContinue);
}

void Body::add_return(const ast::Statement& statement) {
  const tree::Function& function = b_.function();
  const Type& result = function.result();
  has_return_ = true;
  if (result.is_void() != (statement.expression == nullptr)) {
    error(statement.location,
          result.is_void() ? fmt::format("'{}' is void, so it cannot return a value", function.name())
                           : fmt::format("'{}' must return a value of type '{}'", function.name(), type_name(result)));
  }
  if (result.is_void()) {
    b_.jump(JumpKind::kReturn);
    return;
  }
  const Value value = analyze_read(context_, *statement.expression);
  tree::Expression& converted = convert(context_, value, result, "the value returned");
  if (&value.type() != &result && !context_.language.is_vulkan()) {
    context_.language.require(kConvertedResults, value.location, "converting the value returned");
  }
  b_.jump(JumpKind::kReturn, &converted);
}

tree::Variable& Body::flag_before(tree::Statement& statement, std::string_view name) {
  const Detour detour(context_, {&statement.block(), &statement});
  return b_.save(b_.boolean(false), name);
}

}  // namespace code

void analyze_body(Context& context, const ast::Statement& body) {
  code::Body statements(context);
  statements.add_unscoped(body);
  const tree::Function& function = context.builder.function();
  if (!function.result().is_void() && !statements.has_return()) {
    error(body.location, fmt::format("'{}' must return a value of type '{}', but has no return", function.name(),
                                     type_name(function.result())));
  }
}

}  // namespace shakedown::glsl
