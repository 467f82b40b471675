// An analysed expression, and the rules for using one: reading it, writing to it, and holding it while others run.
//
// The tree IR's expressions have no side effects. So the effects of a GLSL expression become statements at the cursor,
// and what is left is a Value, which is right only until the next statement. hold() makes it last.
//
//   a + a++   =>   held = a; old = a; a = old + 1;   and the value is   held + old

#pragma once

#include <string_view>

#include "core/glsl/semantics/context.h"

namespace shakedown::glsl::code {

struct Value {
  tree::Expression* expression = nullptr;  // Null if it is void.
  Location location = {};
  bool is_constant = false;   // It is a constant expression, by the rules of the language.
  bool is_temporary = false;  // It names a local of ours, which will not be written again.

  bool is_place = false;  // The source names a variable, or a part of one.
  const char* why_unwritable = "it is not a variable or a part of one";
  MemoryAccess access = {};
  bool is_subroutine = false;  // It has the type of a uint, but can only be called.

  tree::Node* follows = nullptr;  // The statement after which it is right. Null for the start of the block.

  const Type& type() const { return expression != nullptr ? expression->type() : void_type(); }
};

// Errors, unless the value may be used in that way. A write is noted in the variable's Usage.
void check_read(const Value& value);
void check_write(Context& context, const Value& place);

// The statement before the cursor, or null.
tree::Node* last_statement(const Context& context);

// If statements have been added since the value was analysed, computes it ahead of them.
void hold(Context& context, Value& value);

// The same for the indices of a place, which goes on naming its variable.
void hold_place(Context& context, const Value& place);

tree::Variable& add_temporary(Context& context, const Type& type, std::string_view name, Location where);

// Computes the expression at the cursor, into a temporary.
Value save(Context& context, tree::Expression& expression, std::string_view name, Location where);

// A constant expression, as a Constant.
tree::Constant& fold(Context& context, const Value& value);

// As the builder's, but within the limit on nesting.
tree::If& add_branch(Context& context, tree::Expression& condition, Location where);
tree::Loop& add_loop(Context& context, Location where);

// Moves the cursor for as long as it lives.
class Detour {
 public:
  Detour(Context& context, tree::Cursor cursor, alloc::Site site = alloc::Site::current())
      : builder_(context.builder), before_(builder_.cursor()), site_(site) {
    builder_.at(cursor, site);
  }
  Detour(Context& context, tree::Block& to_end_of, alloc::Site site = alloc::Site::current())
      : Detour(context, {&to_end_of, nullptr}, site) {}
  ~Detour() { builder_.at(before_, site_); }
  Detour(const Detour&) = delete;
  Detour& operator=(const Detour&) = delete;

 private:
  tree::Builder& builder_;
  tree::Cursor before_;
  alloc::Site site_;
};

}  // namespace shakedown::glsl::code
