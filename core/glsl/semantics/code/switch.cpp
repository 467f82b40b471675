// A switch (GLSL 4.60 section 6.2) becomes a loop that runs once, with one If for each run of labels. They follow one
// another, so the tree is no deeper for having many cases.
//
//   switch (x) {                 loop {
//     case 1: a;                   if (x == 1) { a; falls = true; }
//     case 2: b; break;     =>     if (falls || x == 2) { b; break; }
//     default: c;                  if (!(x == 3)) { c; falls = true; }
//     case 3: d;                   if (falls || x == 3) { d; }
//   }                              break;
//                                }
//
// The default tests only the labels after it: whatever matched an earlier one, and has got this far, fell through.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code/conversions.h"
#include "core/glsl/semantics/code/expressions.h"
#include "core/glsl/semantics/code/statements.h"
#include "core/glsl/semantics/declarations.h"

namespace shakedown::glsl::code {
namespace {

constexpr Since kSwitch = {130, 300};

bool is_label(const ast::Statement& statement) {
  return statement.kind == ast::Statement::Kind::kCase || statement.kind == ast::Statement::Kind::kDefault;
}

// The rule against a label with no statement after it was dropped for a while, and then restored.
bool may_end_in_label(const Language& language) {
  return language.is_es ? language.version == 310 : language.version == 440 || language.version == 450;
}

}  // namespace

class Body::Switch {
 public:
  Switch(Body& body, tree::Variable& selector, tree::Loop& loop)
      : body_(body), context_(body.context_), b_(body.b_), selector_(selector), loop_(loop) {}

  void add_label(const ast::Statement& label) {
    if (cases_.empty() || cases_.back().has_statements) open_case(label.location);
    if (label.kind == ast::Statement::Kind::kCase) {
      labels_.push_back(&value_of_label(*label.expression));
      cases_.back().end_label = labels_.size();
      return;
    }
    if (has_default_) error(label.location, "the switch already has a default");
    has_default_ = cases_.back().is_default = true;
  }

  void add_statement(const ast::Statement& statement) {
    if (cases_.empty()) error(statement.location, "a switch must start with a label");
    cases_.back().has_statements = true;
    tree::Block& block = cases_.back().branch->then_block();
    const tree::Node* earlier = block.children().last();
    const Detour detour(context_, block);
    body_.add(statement);
    if (!declares_only_constants(statement)) return;

    // A constant has its value in the later cases too, though the way to them skips its initialiser.
    while (tree::Node* added = earlier != nullptr ? earlier->next() : block.children().first()) {
      added->remove();
      loop_.block().insert(&loop_, *added);
    }
  }

  // Now that all labels are known, each case gets its condition.
  void finish() {
    bool is_fallen_into = false;
    for (const Case& each : cases_) {
      each.branch->condition().replace_with(condition_of(each, is_fallen_into));
      tree::Block& block = each.branch->then_block();
      is_fallen_into = block.empty() || !block.children().last()->is<tree::Jump>();
      if (is_fallen_into && &each != &cases_.back()) {
        if (falls_ == nullptr) falls_ = &body_.flag_before(loop_, "falls");
        const Detour detour(context_, block);
        b_.assign(*falls_, b_.boolean(true));
      }
    }
    b_.jump(tree::JumpKind::kBreak);
  }

 private:
  struct Case {
    tree::If* branch;
    size_t first_label;
    size_t end_label;
    bool is_default = false;
    bool has_statements = false;
  };

  bool declares_only_constants(const ast::Statement& statement) const {
    if (statement.kind != ast::Statement::Kind::kDeclaration) return false;
    const ast::Declaration& declaration = *statement.declaration;
    return declaration.kind == ast::Declaration::Kind::kVariables &&
           std::ranges::all_of(declaration.declarators, [&](const ast::Declarator& declarator) {
             return context_.program.constants.contains(
                 context_.symbols.find(declarator.name.view())->variable.variable);
           });
  }

  void open_case(Location where) {
    cases_.push_back({&add_branch(context_, b_.boolean(true), where), labels_.size(), labels_.size()});
  }

  // In the type in which it is compared.
  tree::Constant& value_of_label(const ast::Expression& expression) {
    const Detour into_nowhere(context_, b_.block());
    Value label = analyze_read(context_, expression);
    const Type* type = common_type(context_.language, label.type(), *selector_.type);
    if (type == nullptr || !type->value.is_int()) {
      error(label.location, fmt::format("the label has type '{}', but the switch is on '{}'", type_name(label.type()),
                                        type_name(*selector_.type)));
    }
    if (!label.is_constant) error(label.location, "a label must be a constant expression");
    label.expression = &b_.convert(*label.expression, *type);
    tree::Constant& value = fold(context_, label);
    if (!seen_.insert(value.bits()[0]).second) {
      error(label.location, fmt::format("the switch already has a case for {}", value.integer()));
    }
    return value;
  }

  // A balanced tree, as there may be thousands.
  tree::Expression& matches_any(std::span<tree::Constant* const> labels) {
    if (labels.size() == 1) {
      tree::Expression& selector = b_.convert(b_.reference(selector_), labels[0]->type());
      return b_.operation(ssa::Op::kIEq, {selector, b_.copy(*labels[0])});
    }
    const size_t half = labels.size() / 2;
    return b_.operation(ssa::Op::kBOr, {matches_any(labels.first(half)), matches_any(labels.subspan(half))});
  }

  tree::Expression& condition_of(const Case& each, bool is_fallen_into) {
    const std::span labels(labels_);
    if (each.is_default) {
      if (each.end_label == labels.size()) return b_.boolean(true);
      return b_.operation(ssa::Op::kBNot, {matches_any(labels.subspan(each.end_label))});
    }
    tree::Expression& matches = matches_any(labels.first(each.end_label).subspan(each.first_label));
    return is_fallen_into ? b_.operation(ssa::Op::kBOr, {b_.reference(*falls_), matches}) : matches;
  }

  Body& body_;
  Context& context_;
  tree::Builder& b_;
  tree::Variable& selector_;
  tree::Loop& loop_;
  tree::Variable* falls_ = nullptr;
  std::vector<Case> cases_;
  std::vector<tree::Constant*> labels_;
  std::unordered_set<uint64_t> seen_;
  bool has_default_ = false;
};

void Body::add_switch(const ast::Statement& statement) {
  context_.language.require(kSwitch, statement.location, "'switch'");
  const Value value = analyze_read(context_, *statement.expression);
  if (!value.type().is_scalar() || !value.type().value.is_int()) {
    error(value.location, fmt::format("a switch must be on an integer, not '{}'", type_name(value.type())));
  }
  const ast::Statement* last = statement.statements.last();
  if (last != nullptr && is_label(*last) && !may_end_in_label(context_.language)) {
    error(last->location, "the last label of a switch must have a statement after it");
  }

  tree::Variable& selector = b_.save(*value.expression, "selector");
  tree::Loop& loop = add_loop(context_, statement.location);
  breakables_.push_back({.loop = &loop, .is_switch = true});
  {
    const Scope scope(context_);
    const Detour in_loop(context_, loop.body());
    Switch cases(*this, selector, loop);
    for (const ast::Statement& each : statement.statements) {
      if (is_label(each)) {
        cases.add_label(each);
      } else {
        cases.add_statement(each);
      }
    }
    cases.finish();
  }
  tree::Variable* continues = breakables_.back().continues;
  breakables_.pop_back();

  if (continues != nullptr) {
    const Detour detour(context_, add_branch(context_, b_.reference(*continues), statement.location).then_block());
    add_continue(statement.location);
  }
}

}  // namespace shakedown::glsl::code
