// The analysis of the statements of one function.

#pragma once

#include <string_view>
#include <vector>

#include "core/glsl/semantics/context.h"

namespace shakedown::glsl::code {

class Body {
 public:
  explicit Body(Context& context) : context_(context), b_(context.builder) {}

  bool has_return() const { return has_return_; }

  void add(const ast::Statement& statement);

  // The statements of a compound join the current scope.
  void add_unscoped(const ast::Statement& statement);

 private:
  // What a break leaves. A switch is a Loop too, so a continue inside one sets a flag, breaks, and is repeated after
  // it.
  struct Breakable {
    tree::Loop* loop;
    bool is_switch = false;
    tree::Variable* continues = nullptr;
  };

  class Switch;

  void add_scoped(const ast::Statement& statement, tree::Block& block);
  void add_if(const ast::Statement& statement);
  void add_while_or_for(const ast::Statement& statement);
  void add_do_while(const ast::Statement& statement);
  void add_loop_test(const ast::Statement& statement);
  void add_switch(const ast::Statement& statement);
  void add_continue(Location where);
  void add_return(const ast::Statement& statement);

  // A new bool, which is cleared just before `statement`.
  tree::Variable& flag_before(tree::Statement& statement, std::string_view name);

  Context& context_;
  tree::Builder& b_;
  std::vector<Breakable> breakables_;
  bool has_return_ = false;
};

}  // namespace shakedown::glsl::code
