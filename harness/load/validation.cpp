// The linked validator may be years older than the compiler that made a module. So it is shown a copy without the
// parts that have no meaning at run time, and is not believed about features that it does not know.

#include "harness/load/validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp11>
#include <unordered_set>
#include <utility>

#include "harness/load/flow.h"
#include "harness/load/flow_rules.h"
#include "harness/load/instructions.h"
#include "harness/load/text.h"
#include "harness/load/tools.h"

namespace shakedown::loading {
namespace {

// From SPV_KHR_relaxed_extended_instruction, which serves only non-semantic instructions.
constexpr auto kOpExtInstWithForwardRefs = static_cast<spv::Op>(4433);
constexpr std::string_view kForwardRefsExtension = "SPV_KHR_relaxed_extended_instruction";

void remove_non_semantic(Instructions& instructions) {
  std::unordered_set<uint32_t> sets;
  std::unordered_set<uint32_t> results;
  std::erase_if(instructions, [&](const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode();
    if (opcode == spv::Op::OpExtension) return instruction.string_at(1) == kForwardRefsExtension;
    if (opcode == spv::Op::OpExtInstImport && instruction.string_at(2).starts_with("NonSemantic.")) {
      sets.insert(instruction.word(1));
      results.insert(instruction.word(1));
      return true;
    }
    if (opcode != spv::Op::OpExtInst && opcode != kOpExtInstWithForwardRefs) return false;
    if (!sets.contains(instruction.word(3))) return false;
    results.insert(instruction.word(2));
    return true;
  });
  std::erase_if(instructions, [&](const Instruction& instruction) {
    return instruction.opcode() == spv::Op::OpName && results.contains(instruction.word(1));
  });
}

Words copy_for_validator(std::span<const uint32_t> words, const Instructions& instructions) {
  Words copy(words.begin(), words.begin() + kHeaderWords);
  copy.reserve(words.size());
  copy[kVersionWord] = std::min(copy[kVersionWord], kNewestVersion);
  for (const Instruction& instruction : instructions) {
    const size_t start = copy.size();
    copy.insert(copy.end(), instruction.words.begin(), instruction.words.end());
    if (instruction.opcode() == spv::Op::OpSource && instruction.words.size() > 1) {
      copy[start + 1] = std::to_underlying(spv::SourceLanguage::Unknown);
    }
  }
  return copy;
}

constexpr std::array kUniversalLimits = {
    spv_validator_limit_max_struct_members,   spv_validator_limit_max_local_variables,
    spv_validator_limit_max_global_variables, spv_validator_limit_max_switch_branches,
    spv_validator_limit_max_function_args,
};

std::optional<ToolError> run_validator(const Words& words, spv_target_env environment) {
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetUniformBufferStandardLayout(true);
  options.SetAllowLocalSizeId(true);
  options.SetFriendlyNames(false);  // They are made before the first check, at a cost that grows fast with depth.

  // SPIR-V's universal limits are the least that a consumer must take, so a module past one is still legal.
  for (const spv_validator_limit limit : kUniversalLimits) options.SetUniversalLimit(limit, ~0U);

  ToolError error;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(first_error_into(error));
  if (tools.Validate(words.data(), words.size(), options)) return std::nullopt;
  return error;
}

// The validator puts the instruction, and sometimes more, on lines of their own.
std::string on_one_line(std::string_view message) {
  std::string line;
  for (std::string_view piece : split(message, "\n")) {
    piece.remove_prefix(std::min(piece.find_first_not_of(' '), piece.size()));
    if (!piece.empty()) line += fmt::format("{}{}", line.empty() ? "" : " | ", piece);
  }
  return line;
}

// Something that no Vulkan module has, and that marks one as made for another API.
struct ForeignMark {
  spv::Op opcode;
  size_t index;
  uint32_t word;
  std::string_view api;
};

constexpr auto kForeignMarks = std::to_array<ForeignMark>({
    {spv::Op::OpCapability, 1, std::to_underlying(spv::Capability::Kernel), "OpenCL (capability Kernel)"},
    {spv::Op::OpCapability, 1, std::to_underlying(spv::Capability::Linkage), "a linker (capability Linkage)"},
    {spv::Op::OpCapability, 1, std::to_underlying(spv::Capability::AtomicStorage), "OpenGL (atomic counters)"},
    {spv::Op::OpExecutionMode, 2, std::to_underlying(spv::ExecutionMode::OriginLowerLeft), "OpenGL (OriginLowerLeft)"},
});

bool is_opengl_vertex_number(const Instruction& instruction) {
  const auto built_in = static_cast<spv::BuiltIn>(instruction.word(3));
  return instruction.opcode() == spv::Op::OpDecorate &&
         static_cast<spv::Decoration>(instruction.word(2)) == spv::Decoration::BuiltIn &&
         built_in == spv::BuiltIn::VertexId;
}

std::optional<std::string> other_api(const Instructions& instructions) {
  for (const Instruction& instruction : instructions) {
    const auto* mark = std::ranges::find_if(kForeignMarks, [&](const ForeignMark& candidate) {
      return candidate.opcode == instruction.opcode() && candidate.word == instruction.word(candidate.index);
    });
    if (mark == kForeignMarks.end() && !is_opengl_vertex_number(instruction)) continue;
    return fmt::format("word {}: SPIR-V for {}, not for Vulkan", instruction.offset,
                       mark == kForeignMarks.end() ? "OpenGL (VertexId)" : mark->api);
  }
  return std::nullopt;
}

// What the module has that is newer than the validator, which gave `error` at `culprit`.
std::optional<std::string> unknown_feature(uint32_t version, const Instructions& instructions, const ToolError& error,
                                           const Instruction* culprit) {
  const auto unknown = [](size_t offset, std::string_view feature) {
    return fmt::format("word {}: {}, which the linked SPIR-V validator does not know", offset, feature);
  };
  for (const Instruction& instruction : instructions) {
    if (instruction.opcode() == spv::Op::OpExtension && !validator_knows_extension(instruction.string_at(1))) {
      return unknown(instruction.offset, "extension " + instruction.string_at(1));
    }
  }
  if (culprit != nullptr && error.message.starts_with("Invalid capability operand")) {
    return unknown(culprit->offset, fmt::format("capability {}", culprit->word(1)));
  }
  if (culprit != nullptr && error.message.starts_with("Invalid opcode")) {
    return unknown(culprit->offset, fmt::format("opcode {}", std::to_underlying(culprit->opcode())));
  }
  if (version > kNewestVersion) return unknown(kVersionWord, fmt::format("SPIR-V 1.{}", (version >> 8) & 0xff));
  return std::nullopt;
}

const Instruction* culprit_of(const ToolError& error, const Instructions& instructions) {
  const size_t number = error.position.index;
  return number >= 1 && number <= instructions.size() ? &instructions[number - 1] : nullptr;
}

Expected<void> refusal(const ToolError& error, const Instruction* culprit) {
  return invalid(fmt::format("word {}: {}", culprit != nullptr ? culprit->offset : 0, on_one_line(error.message)));
}

Expected<void> check_flow(std::span<const uint32_t> words, const Instructions& instructions) {
  const std::optional<ToolError> error = check_flow_rules(copy_for_validator(words, instructions));
  return error ? refusal(*error, culprit_of(*error, instructions)) : Expected<void>();
}

// An older validator loses track of the constructs around a block that no branch reaches, and refuses its legal exits.
bool may_misjudge(const ToolError& error, const Instruction* culprit, const Instructions& instructions) {
  const bool is_about_an_exit = error.message.contains("has invalid branch to block") ||
                                error.message.contains("is not contained in the associated loop construct");
  if (!is_about_an_exit || culprit == nullptr) return false;
  const auto holds_culprit = [&](std::span<const Instruction> code) {
    return &code.front() <= culprit && culprit <= &code.back();
  };
  return std::ranges::any_of(functions_of(instructions), [&](std::span<const Instruction> function) {
    return holds_culprit(function) && std::ranges::any_of(unreached_blocks(function, Edges::kBranches), holds_culprit);
  });
}

}  // namespace

Expected<void> check_framing(std::span<const uint32_t> words) {
  if (!words.empty() && words[0] != spv::MagicNumber) return invalid("word 0: not SPIR-V: the magic number is wrong");
  if (words.size() < kHeaderWords) {
    return invalid(fmt::format("word {}: truncated: the header has {} words", words.size(), kHeaderWords));
  }
  if ((words[kVersionWord] & 0xffff00ff) != 0x00010000) {
    return invalid(fmt::format("word 1: {:#010x} is not a version of SPIR-V", words[kVersionWord]));
  }
  for (size_t offset = kHeaderWords; offset < words.size();) {
    const size_t length = words[offset] >> spv::WordCountShift;
    if (length == 0) return invalid(fmt::format("word {}: the instruction's word count is 0", offset));
    if (length > words.size() - offset) {
      return invalid(fmt::format("word {}: truncated: the instruction has {} words, and the module ends after {}",
                                 offset, length, words.size() - offset));
    }
    offset += length;
  }
  return {};
}

Expected<void> validate(std::span<const uint32_t> words) {
  if (Expected<void> framing = check_framing(words); !framing) return framing;
  Instructions instructions = instructions_of(words);
  remove_non_semantic(instructions);
  Straightener straightener;
  const Instructions whole = std::exchange(instructions, straightener.straighten_costly_functions(instructions));
  const Words copy = copy_for_validator(words, instructions);
  if (auto api = other_api(instructions); api && !run_validator(copy, SPV_ENV_UNIVERSAL_1_6)) return unsupported(*api);
  std::optional<ToolError> error = run_validator(copy, kEnvironment);
  bool is_edited = instructions.size() != whole.size();
  if (error && may_misjudge(*error, culprit_of(*error, instructions), instructions)) {
    instructions = straightener.cut_off_unreached_cases(std::move(instructions));
    error = run_validator(copy_for_validator(words, instructions), kEnvironment);
    is_edited = true;
  }
  if (!error) return is_edited ? check_flow(words, whole) : Expected<void>();

  if (instructions.empty() || instructions.back().opcode() != spv::Op::OpFunctionEnd) {
    if (run_validator(copy, SPV_ENV_UNIVERSAL_1_6)) {
      return invalid(fmt::format("word {}: truncated: the module does not end with a whole function", words.size()));
    }
  }
  const Instruction* culprit = culprit_of(*error, instructions);
  if (auto feature = unknown_feature(words[kVersionWord], instructions, *error, culprit)) return unsupported(*feature);
  return refusal(*error, culprit);
}

// There is no call that asks, but the validator warns of each extension that it does not know.
bool validator_knows_extension(std::string_view name) {
  const auto is_in_a_name = [](char letter) { return letter > ' ' && letter != '"' && letter != '\\'; };
  if (!std::ranges::all_of(name, is_in_a_name)) return false;

  bool warned = false;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    warned = warned || std::string_view(message).contains("unrecognized extension");
  });
  Words words;
  const std::string text =
      fmt::format("OpCapability Shader OpCapability Linkage OpExtension \"{}\" OpMemoryModel Logical GLSL450", name);
  if (!tools.Assemble(text, &words)) return false;
  tools.Validate(words);
  return !warned;
}

}  // namespace shakedown::loading

std::optional<std::string> shakedown::validation_error(std::span<const uint32_t> words) {
  Expected<void> verdict = loading::validate(words);
  if (verdict) return std::nullopt;
  return std::move(verdict.error().message);
}
