#include "core/spirv/reader/module.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/support/limits.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

constexpr size_t kHeaderWords = 5;
constexpr size_t kMaxDecorations = 64;

// From SPV_KHR_relaxed_extended_instruction, which is newer than the headers. It serves only NonSemantic sets.
constexpr auto kExtInstWithForwardRefs = static_cast<spv::Op>(4433);

// A short string looks like a literal, so the count of operands does not tell.
bool takes_string(spv::Decoration kind) {
  return kind == spv::Decoration::UserSemantic || kind == spv::Decoration::UserTypeGOOGLE;
}

}  // namespace

std::string_view extension_name(const Instruction& instruction) {
  const std::string_view name = instruction.text(0);
  require(!name.empty() && std::ranges::all_of(name, [](char letter) { return letter > ' ' && letter <= '~'; }),
          "the name is not one word of printable ASCII");
  return name;
}

Module::Module(Words words) {
  read_header(words);
  for (size_t offset = kHeaderWords; offset < words.size();) {
    const Instruction instruction(words, offset);
    instruction.blamed_for([&] { sort(instruction); });
    offset = instruction.end;
  }
  if (open_function_ != 0) reject("word {}: truncated: the module ends inside a function", words.size());
  if (function_ends_.empty()) reject("word {}: truncated: the module ends before any function", words.size());
  if (entry_points_.empty()) reject("word {}: the module has no entry point", words.size());
}

void Module::read_header(Words words) {
  require(!words.empty(), "word 0: the module is empty");
  require(words[0] != std::byteswap(spv::MagicNumber), "word 0: the words are not in the host's byte order");
  if (words[0] != spv::MagicNumber) reject("word 0: not SPIR-V: {:#010x} is not the magic number", words[0]);
  if (words.size() < kHeaderWords) reject("word {}: truncated: the header has {} words", words.size(), kHeaderWords);
  if (words.size_bytes() > limits::kFileBytes) decline("word 0: the module is over {} bytes", limits::kFileBytes);

  version_ = words[1];
  // Any 1.x will do: what a newer one adds is declined where it is used.
  if ((version_ & 0xffff00ff) != 0x00010000) reject("word 1: {:#010x} is not a version of SPIR-V", version_);

  bound_ = words[3];
  if (bound_ > limits::kIdBound) decline("word 3: the id bound {} is over the limit of {}", bound_, limits::kIdBound);
}

void Module::sort(const Instruction& instruction) {
  if (is_debug(instruction) || take_annotation(instruction)) return;
  switch (instruction.opcode) {
    case OpCapability:
    case OpExtension:
    case OpMemoryModel:
    case OpExecutionMode:
    case OpExecutionModeId: settings_.push_back(instruction); return;
    case OpEntryPoint: entry_points_.push_back(instruction); return;
    case OpFunction:
      require(open_function_ == 0, "the function before it has not ended");
      open_function_ = instruction.result;
      break;
    case OpFunctionEnd:
      require(open_function_ != 0, "no function has begun");
      function_ends_[std::exchange(open_function_, 0)] = static_cast<uint32_t>(code_.size());
      return;
    default: break;
  }
  add_code(instruction);
}

bool Module::is_debug(const Instruction& instruction) const {
  switch (instruction.opcode) {
    case OpNop:
    case OpSource:
    case OpSourceContinued:
    case OpSourceExtension:
    case OpModuleProcessed:
    case OpString:
    case OpLine:
    case OpNoLine: return true;
    case OpExtInst: {
      const Instruction& import = definition(instruction[0]);
      require(import.opcode == OpExtInstImport, "the instruction set has not been imported");
      const std::string_view set = import.text(0);
      return set.starts_with("NonSemantic.") || set == "DebugInfo" || set == "OpenCL.DebugInfo.100";
    }
    default: return instruction.opcode == kExtInstWithForwardRefs;
  }
}

bool Module::take_annotation(const Instruction& instruction) {
  switch (instruction.opcode) {
    case OpName: names_[key(instruction[0], kWhole)] = instruction.text(1); return true;
    case OpMemberName: names_[key(instruction[0], instruction[1])] = instruction.text(2); return true;
    case OpDecorate: decorate(key(instruction[0], kWhole), instruction.from(1)); return true;
    case OpMemberDecorate: decorate(key(instruction[0], instruction[1]), instruction.from(2)); return true;
    case OpGroupDecorate:
      for (const Id target : instruction.from(1)) apply_group(instruction[0], key(target, kWhole));
      return true;
    case OpGroupMemberDecorate:
      for (size_t index = 1; index < instruction.operands.size(); index += 2) {
        apply_group(instruction[0], key(instruction[index], instruction[index + 1]));
      }
      return true;
    case OpDecorationGroup:
    case OpDecorateId:
    case OpDecorateString:
    case OpMemberDecorateString: return true;
    default: return false;
  }
}

void Module::add_code(const Instruction& instruction) {
  if (open_function_ == 0) {
    require(function_ends_.empty(), "it stands outside any function, after the first");
    ++declaration_count_;
  }
  if (const Id id = instruction.result; id != 0) {
    if (id >= bound_) reject("%{} is not below the id bound, {}", id, bound_);
    if (id >= definitions_.size()) definitions_.resize(id + 1, kUndefined);
    if (definitions_[id] != kUndefined) reject("%{} is defined twice", id);
    definitions_[id] = static_cast<uint32_t>(code_.size());
  }
  code_.push_back(instruction);
}

void Module::decorate(uint64_t target, Decoration decoration) {
  std::vector<Decoration>& present = decorations_[target];
  if (find_decoration(present, decoration.kind)) return;
  require(present.size() < kMaxDecorations, "the target has more kinds of decoration than can apply to anything");
  present.push_back(decoration);
}

void Module::decorate(uint64_t target, Words kind_and_operands) {
  require(!kind_and_operands.empty(), "an operand is missing");
  const auto kind = static_cast<spv::Decoration>(kind_and_operands[0]);
  if (kind_and_operands.size() > 2 || takes_string(kind)) return;
  decorate(target, Decoration{kind, kind_and_operands.size() == 2 ? kind_and_operands[1] : Decoration::kNoOperand});
}

void Module::apply_group(Id group, uint64_t target) {
  for (const Decoration& decoration : decorations(group)) decorate(target, decoration);
}

const Instruction& Module::definition(Id id) const {
  if (id >= definitions_.size() || definitions_[id] == kUndefined) reject("%{} is not defined", id);
  return code_[definitions_[id]];
}

std::optional<size_t> Module::position(Id id, Instructions instructions) const {
  const std::ptrdiff_t index = &definition(id) - instructions.data();
  return index >= 0 && index < std::ssize(instructions) ? std::optional<size_t>(index) : std::nullopt;
}

Instructions Module::function(Id id) const {
  if (definition(id).opcode != OpFunction) reject("%{} is not a function", id);
  return Instructions(code_).first(function_ends_.at(id)).subspan(definitions_[id]);
}

std::string_view Module::name(Id id, uint32_t member) const {
  const auto found = names_.find(key(id, member));
  return found != names_.end() ? found->second : std::string_view();
}

std::span<const Decoration> Module::decorations(Id id, uint32_t member) const {
  const auto found = decorations_.find(key(id, member));
  if (found == decorations_.end()) return {};
  return found->second;
}

}  // namespace shakedown::spirv::reader
