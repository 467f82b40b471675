// The walk over a shader in the tree IR, and the rules that depend on where a node stands.

#include "oracles/structure/structure.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/tree/print.h"
#include "oracles/structure/complaint.h"
#include "oracles/structure/tree/rules.h"

namespace shakedown {
namespace structure {
namespace {

using namespace tree;  // NOLINT(google-build-using-namespace)

// A variable that a pass has removed keeps its owner until the next sweep, so only the lists tell what is in scope.
class VariableSet {
 public:
  void add(const alloc::List<tree::Variable>& variables) {
    for (const tree::Variable& variable : variables) sorted_.push_back(&variable);
    std::ranges::sort(sorted_);
  }
  bool contains(const tree::Variable& variable) const { return std::ranges::binary_search(sorted_, &variable); }

 private:
  std::vector<const tree::Variable*> sorted_;
};

class TreeCheck {
 public:
  void check(const Shader& shader) {
    require(!shader.functions().empty() && shader.entry_point().parameters().empty() &&
                shader.entry_point().result().is_void(),
            "scope", shader, "a shader needs an entry point with no parameters and no result");
    may_discard_ = shader.stage() == Stage::kFragment;
    for (const tree::Variable& global : shader.globals()) check_global(global);
    globals_.add(shader.globals());
    for (const Function& function : shader.functions()) {
      require(!function.is_built_in(), "scope", function, "a shader cannot hold a built-in function");
      callers_.try_emplace(&function);
    }
    for (const Function& function : shader.functions()) check(function);
    for (const Function& function : shader.functions()) check_no_recursion(callers_.at(&function));
  }

  void check(const Function& function) {
    function_ = &function;
    require(function.result().is_void() || is_value_type(function.result()), "type", function,
            "no function can give this type");
    for (const tree::Variable& parameter : function.parameters()) check_parameter(parameter);
    for (const tree::Variable& local : function.locals()) check_local(local);
    own_ = {};
    own_.add(function.parameters());
    own_.add(function.locals());
    require(function.body().parent() == nullptr, "links", function, "a function's body cannot have a parent");
    check_block(function.body(), Within::kNoLoop);
  }

 private:
  enum class Within : uint8_t { kNoLoop, kBody, kStep };

  struct Caller {
    enum class State : uint8_t { kUnseen, kRunning, kReturned };

    std::vector<const Call*> calls;
    State state = State::kUnseen;
  };

  static void check_links(const Node& node) {
    const Node* previous = nullptr;
    for (const Node& child : node.children()) {
      require(child.parent() == &node && child.previous() == previous, "links", child, "its links disagree");
      previous = &child;
    }
    require(previous == node.children().last(), "links", node, "its links disagree");
  }

  static void check_children(const Node& statement, size_t expressions, size_t blocks) {
    require(statement.children().size() == expressions + blocks, "links", statement,
            "it takes another number of children");
    size_t index = 0;
    for (const Node& child : statement.children()) {
      require(index++ < expressions ? child.is<Expression>() : child.is<Block>(), "links", statement,
              "a child is of the wrong kind");
    }
  }

  void check_block(const Block& block, Within within) {
    check_links(block);
    for (const Node& node : block.children()) {
      require(node.is<Statement>(), "links", node, "only a statement can stand in a block");
      check_links(node);
      if (const auto* assign = node.as<Assign>()) {
        check_assign(*assign);
      } else if (const auto* evaluate = node.as<Evaluate>()) {
        check_children(node, 1, 0);
        check_tree(evaluate->value());
      } else if (const auto* branch = node.as<If>()) {
        check_children(node, 1, 2);
        check_pure(branch->condition());
        require(&branch->condition().type() == &bool_type(), "type", node, "the condition is not a scalar boolean");
        check_block(branch->then_block(), within);
        check_block(branch->else_block(), within);
      } else if (const auto* loop = node.as<Loop>()) {
        check_children(node, 0, 2);
        check_block(loop->body(), Within::kBody);
        check_block(loop->step(), Within::kStep);
      } else {
        check_jump(node.to<Jump>(), within);
      }
    }
  }

  void check_assign(const Assign& assign) {
    check_children(assign, 2, 0);
    check_pure(assign.target());
    check_tree(assign.value());
    check_target(assign.target());
    require(&assign.target().type() == &assign.value().type() && is_value_type(assign.value().type()), "type", assign,
            "the value does not have the type of the place");
  }

  void check_jump(const Jump& jump, Within within) {
    const JumpKind kind = jump.jump_kind();
    const bool has_value = kind == JumpKind::kReturn && !function_->result().is_void();
    check_children(jump, has_value ? 1 : 0, 0);
    require(kind != JumpKind::kBreak || within != Within::kNoLoop, "control-flow", jump, "it is in no loop");
    require(kind != JumpKind::kContinue || within == Within::kBody, "control-flow", jump, "it is in no loop's body");
    require(kind != JumpKind::kDiscard || may_discard_, "control-flow", jump, "only a fragment shader can discard");
    if (!has_value) return;
    check_pure(*jump.value());
    require(&jump.value()->type() == &function_->result(), "type", jump, "the function gives another type");
  }

  void check_pure(const Expression& expression) {
    check_tree(expression);
    require(!has_effects(expression), "effect", expression,
            "it has effects, and is not the whole value of a statement");
  }

  void check_tree(const Expression& expression) {
    check_links(expression);
    for (const Node& operand : expression.children()) {
      require(operand.is<Expression>(), "links", expression, "a child is of the wrong kind");
      check_pure(operand.to<Expression>());
    }
    if (const auto* reference = expression.as<Reference>()) check_scope(*reference);
    if (const auto* call = expression.as<Call>()) {
      check_scope(*call);
    } else {
      require(!function_->is_built_in() || !has_effects(expression), "effect", expression,
              "a built-in function can write only to its own variables");
    }
    check_expression(expression);
  }

  void check_scope(const Reference& reference) {
    const tree::Variable& variable = reference.variable();
    require(own_.contains(variable) || globals_.contains(variable), "scope", reference,
            "it names a variable that is neither its function's nor its shader's");
    if (variable.storage != Storage::kShared) return;
    const bool by_offset = reference.parent()->is<BufferAccess>() && reference.previous() == nullptr;
    require(shared_by_offset_.try_emplace(&variable, by_offset).first->second == by_offset, "place", reference,
            "a shared variable is reached both by offsets and by its type");
  }

  void check_scope(const Call& call) {
    if (call.callee().is_built_in()) return;
    require(callers_.contains(&call.callee()), "scope", call, "it calls a function that is not its shader's");
    callers_.at(function_).calls.push_back(&call);
  }

  void check_no_recursion(Caller& caller) {
    if (caller.state == Caller::State::kReturned) return;
    caller.state = Caller::State::kRunning;
    for (const Call* call : caller.calls) {
      Caller& callee = callers_.at(&call->callee());
      require(callee.state != Caller::State::kRunning, "scope", *call, "the call is recursive");
      check_no_recursion(callee);
    }
    caller.state = Caller::State::kReturned;
  }

  bool may_discard_ = false;
  VariableSet globals_;
  std::unordered_map<const Function*, Caller> callers_;
  std::unordered_map<const tree::Variable*, bool> shared_by_offset_;

  const Function* function_ = nullptr;
  VariableSet own_;
};

template <class Root>
std::optional<Finding> check_tree_root(const Root& root) {
  try {
    TreeCheck().check(root);
    return std::nullopt;
  } catch (const Complaint& complaint) {
    return finding_of(complaint, to_string(root, {{complaint.where, complaint.what}}));
  }
}

}  // namespace
}  // namespace structure

std::optional<Finding> check_structure(const tree::Shader& shader) { return structure::check_tree_root(shader); }

std::optional<Finding> check_structure(const tree::Function& built_in) { return structure::check_tree_root(built_in); }

}  // namespace shakedown
