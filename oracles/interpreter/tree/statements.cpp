// Whole runs, control flow and calls.

#include <fmt/core.h>

#include <string>
#include <utility>

#include "core/tree/print.h"
#include "oracles/interpreter/tree/machine.h"

namespace shakedown::interpreter {
namespace {

// Blocks inside blocks, through all calls. It keeps the host's stack from overflowing.
constexpr unsigned kDeepestBlock = 2048;

constexpr uint64_t kStepsForAConstant = 1U << 22;
constexpr size_t kLongestQuote = 120;

std::string quote(const tree::Expression& expression) {
  const std::string text = tree::to_string(expression);
  return text.size() <= kLongestQuote ? text : text.substr(0, kLongestQuote) + "...";
}

void blame(const tree::Node& node, Run& result) {
  if (result.status == Status::kOutOfSteps) {
    result.operation = "loop";
    return;
  }
  result.operation = node.is<tree::Operation>() ? node.to<tree::Operation>().info().name : name_of(node.kind());
  if (const auto* branch = node.as<tree::If>()) {
    result.why += fmt::format(", at the if on `{}`", quote(branch->condition()));
  } else if (const auto* expression = node.as<tree::Expression>()) {
    result.why += fmt::format(", at `{}`", quote(*expression));
  }
}

}  // namespace

std::unique_ptr<Machine<tree::Shader>> make_tree_machine() { return std::make_unique<TreeMachine>(); }

void TreeMachine::start(Stage stage, const Inputs& inputs, const RunOptions& options, Run& result) {
  invocation_.start(stage, inputs, options, result);
  stack_.clear();
  handles_.clear();
  layouts_.clear();
  frame_ = {};
  activation_count_ = depth_ = 0;
  known_.reset();
}

void TreeMachine::run(const tree::Shader& shader, const Inputs& inputs, const RunOptions& options, Run& result) {
  start(shader.stage(), inputs, options, result);
  for (const tree::Variable& global : shader.globals()) invocation_.initialize(global);
  try {
    run_function(shader.entry_point());
  } catch (const Ended& ended) {
    if (ended.where != nullptr) blame(*ended.where, result);
  }
  invocation_.finish();
}

std::span<const Scalar> TreeMachine::value_of(const tree::Expression& expression, tree::KnownValues known) {
  static const Inputs kNoInputs({}, 0, 0);
  start(Stage::kCompute, kNoInputs, {kStepsForAConstant}, folding_run_);
  known_ = known;
  try {
    push(expression);
  } catch (const Ended&) {
    stack_.clear();
  }
  return stack_;
}

void TreeMachine::need_invocation(const tree::Node& where) {
  if (known_) invocation_.stop(Status::kUndecided, "the expression is not constant");
  end_unless_running(where);
}

// Leaves the result on the stack.
void TreeMachine::run_function(const tree::Function& function) {
  for (const tree::Variable& local : function.locals()) invocation_.initialize(local);
  if (run_block(function.body(), hash_text(function.name())) == Flow::kReturn) return;
  spend(function.result().scalar_count, function.body());
  stack_.resize(stack_.size() + function.result().scalar_count, Scalar::undefined());
}

TreeMachine::Flow TreeMachine::run_block(const tree::Block& block, uint64_t id) {
  if (++depth_ > kDeepestBlock) invocation_.stop(Status::kUndecided, "blocks and calls nest too deeply to follow");
  spend(1, block);
  Flow flow = Flow::kNext;
  for (const tree::Node* at = block.children().first(); at != nullptr && flow == Flow::kNext; at = at->next()) {
    flow = run_statement(*at, ++id);
  }
  --depth_;
  return flow;
}

TreeMachine::Flow TreeMachine::run_statement(const tree::Node& statement, uint64_t id) {
  switch (statement.kind()) {
    case tree::Node::Kind::kAssign: {
      const auto& assign = statement.to<tree::Assign>();
      push(assign.value());
      pop_into(locate(assign.target()), assign.target());
      return Flow::kNext;
    }
    case tree::Node::Kind::kEvaluate: {
      const size_t base = stack_.size();
      push(statement.to<tree::Evaluate>().value());
      stack_.resize(base);
      return Flow::kNext;
    }
    case tree::Node::Kind::kIf: {
      const auto& branch = statement.to<tree::If>();
      push(branch.condition());
      const uint64_t taken = invocation_.decide(pop(), "a condition");
      end_unless_running(branch);
      const uint64_t arm = hash_combine(id, taken);
      invocation_.cover(arm);
      return run_block(taken != 0 ? branch.then_block() : branch.else_block(), arm);
    }
    case tree::Node::Kind::kLoop: return run_loop(statement.to<tree::Loop>(), id);
    default: return run_jump(statement.to<tree::Jump>());
  }
}

TreeMachine::Flow TreeMachine::run_loop(const tree::Loop& loop, uint64_t id) {
  while (true) {
    Flow flow = run_block(loop.body(), hash_combine(id, 0));
    if (flow == Flow::kNext || flow == Flow::kContinue) flow = run_block(loop.step(), hash_combine(id, 1));
    if (flow == Flow::kBreak) return Flow::kNext;
    if (flow == Flow::kReturn) return flow;
  }
}

TreeMachine::Flow TreeMachine::run_jump(const tree::Jump& jump) {
  switch (jump.jump_kind()) {
    case tree::JumpKind::kBreak: return Flow::kBreak;
    case tree::JumpKind::kContinue: return Flow::kContinue;
    case tree::JumpKind::kReturn:
      if (jump.value() != nullptr) push(*jump.value());
      return Flow::kReturn;
    case tree::JumpKind::kDiscard: break;
  }
  invocation_.discard();
  throw Ended{nullptr};
}

void TreeMachine::push_call(const tree::Call& call) {
  const tree::Function& callee = call.callee();
  if (!callee.is_built_in()) need_invocation(call);
  const auto for_each_argument = [&](const auto& visit) {
    const tree::Node* argument = call.children().first();
    for (const tree::Variable& parameter : callee.parameters()) {
      visit(parameter, std::exchange(argument, argument->next())->to<tree::Expression>());
    }
  };
  const Frame caller = frame_;
  const Frame own = {++activation_count_, callee.is_built_in() && (caller.is_precise || call.is_precise())};
  const auto inside = [&](const tree::Variable& parameter) {
    Pointer pointer = Pointer::to(parameter);
    pointer.activation = own.activation;
    return pointer;
  };

  // An argument may call the same function, so no parameter is set until all have been computed.
  const size_t base = stack_.size();
  const size_t first_handle = handles_.size();
  for_each_argument([&](const tree::Variable& parameter, const tree::Expression& argument) {
    if (parameter.storage == Storage::kHandle) {
      handles_.push_back({&parameter, locate(argument).pointer});
    } else if (parameter.direction != tree::Direction::kOut) {
      push(argument);
    }
  });
  const Scalar* values = stack_.data() + base;
  for (const tree::Variable& parameter : callee.parameters()) {
    if (parameter.storage != Storage::kHandle && parameter.direction != tree::Direction::kOut) {
      values = store(inside(parameter), values);
    }
  }
  stack_.resize(base);

  frame_ = own;
  run_function(callee);
  frame_ = caller;
  handles_.resize(first_handle);

  for_each_argument([&](const tree::Variable& parameter, const tree::Expression& argument) {
    if (parameter.direction == tree::Direction::kIn) return;
    push_from(inside(parameter), argument);
    pop_into(locate(argument), argument);
  });
}

}  // namespace shakedown::interpreter
