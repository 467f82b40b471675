#include "harness/load/module_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/support/limits.h"
#include "harness/load/flow.h"

namespace shakedown::loading {
namespace {

std::unexpected<Rejection> past_limit(const Instruction& culprit, std::string_view what, size_t limit) {
  return unsupported(fmt::format("word {}: {} the limit of {}", culprit.offset, what, limit));
}

Expected<void> check_types(std::span<const Instruction> module) {
  struct Size {
    uint32_t depth = 0;
    uint64_t members = 0;
  };
  std::unordered_map<uint32_t, Size> sizes;
  for (const Instruction& type : module) {
    const bool is_struct = type.opcode() == spv::Op::OpTypeStruct;
    if (!is_struct && type.opcode() != spv::Op::OpTypeArray && type.opcode() != spv::Op::OpTypeRuntimeArray) continue;
    Size whole;
    for (size_t index = 2; index < (is_struct ? type.words.size() : 3); ++index) {
      const auto found = sizes.find(type.word(index));
      const Size part = found != sizes.end() ? found->second : Size();
      whole = {std::max(whole.depth, part.depth + 1), whole.members + part.members + (is_struct ? 1 : 0)};
    }
    sizes[type.word(1)] = whole;
    if (whole.depth > limits::kTypeDepth) return past_limit(type, "types nest deeper than", limits::kTypeDepth);
    if (whole.members > limits::kTypeMembers) {
      return past_limit(type, "the type's members, nested ones included, are over", limits::kTypeMembers);
    }
    if (sizes.size() > limits::kTypes) return past_limit(type, "the array and struct types are over", limits::kTypes);
  }
  return {};
}

class CallHeights {
 public:
  explicit CallHeights(std::span<const std::span<const Instruction>> functions) {
    for (const std::span<const Instruction> code : functions) functions_[code.front().word(2)] = {code};
  }

  // The functions in the longest chain from this one, or more than `room` if there are. Recursion is not for us to
  // report, and counts for nothing.
  uint32_t of(uint32_t id, uint32_t room) {
    const auto found = functions_.find(id);
    if (found == functions_.end()) return 0;
    if (room == 0) return 1;
    Function& function = found->second;
    uint32_t height = 0;
    for (const Instruction& call : std::exchange(function.unread, {})) {
      const uint32_t below = call.opcode() == spv::Op::OpFunctionCall ? of(call.word(3), room - 1) : 0;
      height = std::max(height, below + 1);
    }
    return function.height = std::max(function.height, height);
  }

 private:
  struct Function {
    std::span<const Instruction> unread;
    uint32_t height = 0;
  };

  std::unordered_map<uint32_t, Function> functions_;
};

Expected<void> check_functions(std::span<const Instruction> module) {
  // The reader has the last word on nesting, as it makes fewer levels of some constructs.
  constexpr uint32_t kSurelyTooDeep = 2 * limits::kControlFlowDepth;
  const std::vector<std::span<const Instruction>> functions = functions_of(module);
  CallHeights heights(functions);
  for (const std::span<const Instruction> code : functions) {
    if (heights.of(code.front().word(2), limits::kCallDepth) > limits::kCallDepth) {
      return past_limit(code.front(), "calls nest deeper than", limits::kCallDepth);
    }
    if (code.size() > kSurelyTooDeep && flow_size(code).depth > kSurelyTooDeep) {
      return past_limit(code.front(), "control flow nests deeper than", limits::kControlFlowDepth);
    }
  }
  return {};
}

}  // namespace

Expected<void> check_limits(std::span<const uint32_t> words) {
  constexpr size_t kBoundWord = 3;
  if (words[kBoundWord] > limits::kIdBound) {
    return unsupported(
        fmt::format("word 3: the id bound {} is over the limit of {}", words[kBoundWord], limits::kIdBound));
  }
  const Instructions module = instructions_of(words);
  if (module.size() > limits::kInstructions) {
    return past_limit(module[limits::kInstructions], "the module's instructions are over", limits::kInstructions);
  }
  size_t entry_points = 0;
  for (const Instruction& instruction : module) {
    if (instruction.opcode() == spv::Op::OpEntryPoint && ++entry_points > limits::kEntryPoints) {
      return past_limit(instruction, "the module's entry points are over", limits::kEntryPoints);
    }
  }
  const Expected<void> types = check_types(module);
  return types ? check_functions(module) : types;
}

}  // namespace shakedown::loading
