// Follows the calls from `main`: each function that it reaches needs a body, and none may call itself.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/glsl/semantics/declarations/link.h"
#include "core/support/limits.h"
#include "core/tree/evaluate.h"

namespace shakedown::glsl::declarations {
namespace {

// A depth-first walk with a stack of its own, as a chain of calls can be as long as the text.
class CallGraph {
 public:
  explicit CallGraph(std::span<const CallSite> calls) {
    for (const CallSite& call : calls) nodes_[call.caller].calls.push_back(&call);
  }

  // Before any visit.
  void count_nodes(const tree::Function& function) {
    tree::for_each(function.body(), [&size = nodes_[&function].size](const tree::Node& /*node*/) { ++size; });
  }

  // Returns a call that closes a cycle, or null.
  const CallSite* visit(const tree::Function& root) {
    std::vector<Node*> path;
    const auto enter = [&](Node& node) {
      node.state = State::kOnPath;
      path.push_back(&node);
    };
    if (nodes_[&root].state == State::kUnseen) enter(nodes_[&root]);
    while (!path.empty()) {
      Node& node = *path.back();
      if (node.next == node.calls.size()) {
        node.state = State::kDone;
        path.pop_back();
        continue;
      }
      const CallSite& call = *node.calls[node.next];
      Node& callee = nodes_[call.callee];
      if (callee.state == State::kOnPath) return &call;
      if (callee.state == State::kUnseen) {
        enter(callee);
      } else {
        node.depth = std::max(node.depth, callee.depth + 1);
        node.size = std::min(node.size + callee.size, limits::kInlinedSize + 1);
        ++node.next;
      }
    }
    return nullptr;
  }

  bool has_visited(const tree::Function& function) { return nodes_[&function].state == State::kDone; }
  size_t depth_below(const tree::Function& function) { return nodes_[&function].depth; }
  uint64_t inlined_size(const tree::Function& function) { return nodes_[&function].size; }

 private:
  enum class State : uint8_t { kUnseen, kOnPath, kDone };

  struct Node {
    std::vector<const CallSite*> calls;
    size_t next = 0;
    size_t depth = 0;
    uint64_t size = 0;
    State state = State::kUnseen;
  };

  std::unordered_map<const tree::Function*, Node> nodes_;
};

void call_initializers(Program& program) {
  if (program.initializers.body().empty()) return;
  tree::Function& main = program.shader.entry_point();
  tree::Builder b(main);
  b.at_start_of(main.body()).evaluate(b.call(program.initializers, {}));
  program.calls.push_back({&main, &program.initializers, start_of(program.interface.units.front())});
}

// Visits each call below `node`, and says whether the constant conditions around it let it be run.
void visit_calls(const tree::Node& node, bool can_run, const alloc::Scratch& scratch,
                 FunctionRef<void(const tree::Call&, bool can_run)> visit) {
  const tree::If* branch = node.as<tree::If>();
  const tree::Constant* taken = branch != nullptr ? evaluate(scratch, branch->condition()) : nullptr;
  const tree::Block* skipped = nullptr;
  if (taken != nullptr) skipped = taken->integer() != 0 ? &branch->else_block() : &branch->then_block();
  for (const tree::Node& child : node.children()) visit_calls(child, can_run && &child != skipped, scratch, visit);
  if (const tree::Call* call = node.as<tree::Call>()) visit(*call, can_run);
}

// `if (false) missing();` links, as it does with a driver that folds constants before it looks for the function.
void drop_calls_never_made(Program& program, const std::unordered_set<const tree::Function*>& undefined) {
  const alloc::Root<alloc::Scratch> scratch = alloc::make_scratch();
  std::set<std::pair<const tree::Function*, const tree::Function*>> left;
  for (const tree::Function& function : program.shader.functions()) {
    visit_calls(function.body(), true, *scratch, [&](const tree::Call& call, bool can_run) {
      if (!undefined.contains(&call.callee())) return;
      if (can_run) {
        left.emplace(&function, &call.callee());
      } else {
        call.parent()->remove();
      }
    });
  }
  std::erase_if(program.calls, [&](const CallSite& call) {
    return undefined.contains(call.callee) && !left.contains({call.caller, call.callee});
  });
}

}  // namespace

std::optional<Complaint> find_recursion(std::span<const CallSite> calls) {
  CallGraph graph(calls);
  for (const CallSite& call : calls) {
    if (const CallSite* cycle = graph.visit(*call.caller)) {
      return Complaint{cycle->location, fmt::format("this call of '{}' is recursive", cycle->callee->name())};
    }
  }
  return std::nullopt;
}

void require_main(const Program& program) {
  const auto main = program.interface.functions_by_name.find("main");
  if (main == program.interface.functions_by_name.end() || main->second.rbegin()->second->defined_in == nullptr) {
    fail_incomplete(start_of(program.interface.units.front()), "the stage has no function 'main'");
  }
}

void link_functions(Program& program) {
  call_initializers(program);
  if (const std::optional<Complaint> recursion = find_recursion(program.calls))
    fail_link(recursion->where, recursion->message);
  std::unordered_set<const tree::Function*> undefined;
  for (const Signature& signature : program.interface.functions) {
    if (signature.defined_in == nullptr) undefined.insert(signature.symbol.function);
  }
  for (const Dispatcher& dispatcher : program.interface.dispatchers) {
    if (dispatcher.function->body().empty()) undefined.insert(dispatcher.function);
  }
  if (!undefined.empty()) drop_calls_never_made(program, undefined);
  CallGraph graph(program.calls);
  const tree::Function& main = program.shader.entry_point();
  if (!program.calls.empty()) {
    for (const tree::Function& function : program.shader.functions()) graph.count_nodes(function);
  }
  graph.visit(main);

  for (const CallSite& call : program.calls) {
    if (!graph.has_visited(*call.caller)) continue;
    if (undefined.contains(call.callee)) {
      fail_incomplete(call.location, fmt::format("function '{}' is called, but never defined", call.callee->name()));
    }
    if (call.caller == &main && graph.depth_below(*call.callee) >= limits::kCallDepth) {
      not_supported(call.location, fmt::format("a chain of more than {} calls", limits::kCallDepth));
    }
  }
  if (graph.inlined_size(main) > limits::kInlinedSize) {
    not_supported(program.calls.back().location,
                  fmt::format("a shader of more than {} nodes, with every call inlined", limits::kInlinedSize));
  }
  for (tree::Function& function : program.shader.functions()) {
    if (!graph.has_visited(function)) program.shader.remove_function(function);
  }
}

}  // namespace shakedown::glsl::declarations
