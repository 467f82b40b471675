#include "fuzzers/spirv/module.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "core/support/limits.h"

namespace shakedown::fuzz::spirv {
namespace {

constexpr size_t kHeaderWords = 5;

std::optional<Instruction> parse_instruction(std::span<const uint32_t> words) {
  Instruction instruction = {static_cast<spv::Op>(words[0] & spv::OpCodeMask)};
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(instruction.opcode, &has_result, &has_type);
  const size_t first_operand = 1 + (has_type ? 1 : 0) + (has_result ? 1 : 0);
  if (words.size() < first_operand) return std::nullopt;
  if (has_type) instruction.type = words[1];
  if (has_result) instruction.result = words[first_operand - 1];
  instruction.operands.assign(words.begin() + static_cast<ptrdiff_t>(first_operand), words.end());
  return instruction;
}

bool ends_preamble(const Instruction& instruction) {
  const spv::Op opcode = instruction.opcode;
  if (opcode == spv::OpLine || opcode == spv::OpNoLine || opcode == spv::OpTypeForwardPointer) return true;
  return instruction.result != 0 && opcode != spv::OpExtInstImport && opcode != spv::OpString &&
         opcode != spv::OpDecorationGroup;
}

Code::const_iterator find(const Code& code, spv::Op opcode, Id type, const Operands& operands) {
  return std::ranges::find_if(code, [&](const Instruction& instruction) {
    return instruction.opcode == opcode && instruction.type == type && instruction.operands == operands;
  });
}

}  // namespace

// A literal of fewer than 32 bits is extended as its type's sign says.
Operands literal_operands(Numeric type, uint64_t bits) {
  bits = type.is_signed ? sign_extend(bits, type.bits) : bits & bit_mask(type.bits);
  if (type.bits < 64) return {static_cast<uint32_t>(bits)};
  return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
}

Operands string_operands(std::string_view text) {
  Operands words((text.size() / sizeof(uint32_t)) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

std::optional<Module> Module::parse(std::span<const uint32_t> words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber || words[3] > limits::kIdBound) return std::nullopt;
  Module module(words[1]);
  module.bound_ = words[3];
  Code* section = &module.capabilities_;
  for (words = words.subspan(kHeaderWords); !words.empty();) {
    const size_t count = words[0] >> spv::WordCountShift;
    if (count == 0 || count > words.size()) return std::nullopt;
    std::optional<Instruction> instruction = parse_instruction(words.first(count));
    if (!instruction) return std::nullopt;
    if (section == &module.capabilities_ && instruction->opcode != spv::OpCapability) section = &module.preamble;
    if (section == &module.preamble && ends_preamble(*instruction)) section = &module.declarations_;
    if (instruction->opcode == spv::OpFunction) section = &module.functions;
    section->push_back(std::move(*instruction));
    words = words.subspan(count);
  }
  module.index_declarations();
  return module;
}

std::vector<uint32_t> Module::words() const {
  std::vector<uint32_t> words = {spv::MagicNumber, version_, 0, bound_, 0};
  for (const Code* section : {&capabilities_, &preamble, &annotations_, &declarations_, &functions}) {
    for (const Instruction& instruction : *section) {
      const size_t start = words.size();
      words.push_back(instruction.opcode);
      if (instruction.type != 0) words.push_back(instruction.type);
      if (instruction.result != 0) words.push_back(instruction.result);
      words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
      words[start] |= (words.size() - start) << spv::WordCountShift;
    }
  }
  return words;
}

void Module::require(spv::Capability capability) {
  if (find(capabilities_, spv::OpCapability, 0, {capability}) != capabilities_.end()) return;
  capabilities_.push_back({spv::OpCapability, 0, 0, {capability}});
}

void Module::require_extension(std::string_view name) {
  const Operands operands = string_operands(name);
  if (find(preamble, spv::OpExtension, 0, operands) != preamble.end()) return;
  preamble.insert(preamble.begin(), {spv::OpExtension, 0, 0, operands});
}

Id Module::glsl_instructions() {
  const Operands name = string_operands("GLSL.std.450");
  if (const auto found = find(preamble, spv::OpExtInstImport, 0, name); found != preamble.end()) return found->result;
  const auto memory_model = std::ranges::find(preamble, spv::OpMemoryModel, &Instruction::opcode);
  return preamble.insert(memory_model, {spv::OpExtInstImport, 0, new_id(), name})->result;
}

bool Module::is_glsl_instructions(Id set) const {
  const auto found = find(preamble, spv::OpExtInstImport, 0, string_operands("GLSL.std.450"));
  return found != preamble.end() && found->result == set;
}

void Module::decorate(Id target, spv::Decoration decoration, const Operands& arguments) {
  Operands& operands = annotations_.emplace_back(spv::OpDecorate, 0, 0, Operands{target, decoration}).operands;
  operands.insert(operands.end(), arguments.begin(), arguments.end());
}

void Module::decorate_member(Id type, uint32_t member, spv::Decoration decoration, const Operands& arguments) {
  Operands& operands =
      annotations_.emplace_back(spv::OpMemberDecorate, 0, 0, Operands{type, member, decoration}).operands;
  operands.insert(operands.end(), arguments.begin(), arguments.end());
}

Id Module::declare(spv::Op opcode, Id type, Operands operands) {
  const bool may_have_layout = opcode == spv::OpTypeStruct || opcode == spv::OpTypeArray;
  for (const Instruction& old : declarations_) {
    const bool is_equal = old.opcode == opcode && old.type == type && old.operands == operands;
    if (is_equal && !(may_have_layout && is_decorated(old.result))) return old.result;
  }
  return add({opcode, type, new_id(), std::move(operands)});
}

Id Module::add(Instruction declaration) {
  places_[declaration.result] = declarations_.size();
  return declarations_.emplace_back(std::move(declaration)).result;
}

const Instruction* Module::declaration(Id id) const {
  const auto found = places_.find(id);
  return found != places_.end() ? &declarations_[found->second] : nullptr;
}

Id Module::type(Numeric numeric) {
  if (!numeric.is_scalar()) return declare(spv::OpTypeVector, 0, {type(numeric.scalar()), numeric.components});
  if (numeric.is_bool()) return declare(spv::OpTypeBool, 0, {});
  if (numeric.bits == 8) require(spv::CapabilityInt8);
  if (numeric.bits == 16) require(numeric.is_int() ? spv::CapabilityInt16 : spv::CapabilityFloat16);
  if (numeric.bits == 64) require(numeric.is_int() ? spv::CapabilityInt64 : spv::CapabilityFloat64);
  if (numeric.is_float()) return declare(spv::OpTypeFloat, 0, {numeric.bits});
  return declare(spv::OpTypeInt, 0, {numeric.bits, numeric.is_signed ? 1U : 0U});
}

Id Module::address_type(Id pointee, uint32_t stride) {
  require(spv::CapabilityPhysicalStorageBufferAddresses);
  std::ranges::find(preamble, spv::OpMemoryModel, &Instruction::opcode)->operands[0] =
      spv::AddressingModelPhysicalStorageBuffer64;
  const Id type = pointer(spv::StorageClassPhysicalStorageBuffer, pointee);
  if (!is_decorated(type)) decorate(type, spv::DecorationArrayStride, {stride});
  return type;
}

std::optional<Numeric> Module::numeric(Id type) const {
  const Instruction* found = declaration(type);
  unsigned components = 1;
  if (found != nullptr && found->opcode == spv::OpTypeVector && found->operands.size() == 2) {
    components = found->operands[1];
    found = declaration(found->operands[0]);
  }
  if (found == nullptr) return std::nullopt;
  const Operands& operands = found->operands;
  Numeric scalar;
  if (found->opcode == spv::OpTypeBool) scalar = kBool;
  if (found->opcode == spv::OpTypeFloat && operands.size() == 1) scalar = ValueType::floating(operands[0]);
  if (found->opcode == spv::OpTypeInt && operands.size() == 2) {
    scalar = {ValueType::integer(operands[0]), operands[1] != 0};
  }
  return scalar.wide(components).is_legal() ? std::optional(scalar.wide(components)) : std::nullopt;
}

std::vector<Id> Module::parts(Id type) const {
  const Instruction& found = *declaration(type);
  if (found.opcode == spv::OpTypeStruct) return found.operands;
  std::vector<Id> parts;
  if (found.opcode == spv::OpTypeVector || found.opcode == spv::OpTypeMatrix) {
    parts.assign(found.operands[1], found.operands[0]);
  } else if (found.opcode == spv::OpTypeArray) {
    parts.assign(declaration(found.operands[1])->operands[0], found.operands[0]);
  }
  return parts;
}

Id Module::constant(Numeric numeric, const Components& components) {
  const Id type_id = type(numeric);
  if (numeric.is_scalar()) {
    if (numeric.is_bool()) return declare(components[0] != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, type_id, {});
    return declare(spv::OpConstant, type_id, literal_operands(numeric, components[0]));
  }
  Operands scalars(numeric.components);
  for (size_t index = 0; index < scalars.size(); ++index)
    scalars[index] = constant(numeric.scalar(), components[index]);
  return declare(spv::OpConstantComposite, type_id, std::move(scalars));
}

Id Module::spec_constant(Numeric numeric, const Components& components) {
  Instruction special = {spv::OpSpecConstantComposite, type(numeric), new_id()};
  if (!numeric.is_scalar()) {
    for (size_t index = 0; index < numeric.components; ++index) {
      const Numeric scalar = numeric.scalar();
      special.operands.push_back(index % 2 == 0 ? spec_constant(scalar, splat(components[index]))
                                                : constant(scalar, components[index]));
    }
    return add(std::move(special));
  }
  if (numeric.is_bool()) {
    special.opcode = components[0] != 0 ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse;
  } else {
    special.opcode = spv::OpSpecConstant;
    special.operands = literal_operands(numeric, components[0]);
  }
  decorate(special.result, spv::DecorationSpecId, {special.result});
  return add(std::move(special));
}

std::optional<Components> Module::components(Id id) const {
  const auto scalar = [&](Id part) -> std::optional<uint64_t> {
    const Instruction* found = declaration(part);
    const spv::Op opcode = found != nullptr ? found->opcode : spv::OpNop;
    if (opcode == spv::OpConstantTrue || opcode == spv::OpSpecConstantTrue) return 1;
    if (opcode == spv::OpConstantFalse || opcode == spv::OpSpecConstantFalse || opcode == spv::OpConstantNull) return 0;
    if ((opcode != spv::OpConstant && opcode != spv::OpSpecConstant) || found->operands.empty()) return std::nullopt;
    return found->operands[0] | (found->operands.size() > 1 ? uint64_t{found->operands[1]} << 32 : 0);
  };
  const Instruction* found = declaration(id);
  if (found == nullptr ||
      (found->opcode != spv::OpConstantComposite && found->opcode != spv::OpSpecConstantComposite)) {
    return scalar(id).transform(splat);
  }
  Components components = {};
  for (size_t index = 0; index < found->operands.size(); ++index) {
    const std::optional<uint64_t> bits = scalar(found->operands[index]);
    if (!bits || index >= components.size()) return std::nullopt;
    components[index] = *bits;
  }
  return components;
}

void Module::remove_unused(bool (*is_pure)(spv::Op)) {
  // Every operand counts as an id. A literal that looks like one only keeps something that could have gone.
  std::unordered_set<Id> mentioned;
  const auto is_removable = [&](const Instruction& instruction) {
    const spv::Op opcode = instruction.opcode;
    return opcode == spv::OpConstant || opcode == spv::OpConstantComposite || opcode == spv::OpSpecConstantOp ||
           is_pure(opcode);
  };
  const auto mention = [&](const Instruction& user) { mentioned.insert(user.operands.begin(), user.operands.end()); };
  for (const Code* section : {&preamble, &annotations_, &declarations_, &functions}) {
    for (const Instruction& instruction : *section) {
      if (!is_removable(instruction)) mention(instruction);
    }
  }
  // Only phis, which stay, mention what comes after them.
  for (Code* section : {&functions, &declarations_}) {
    Code kept;
    for (Instruction& instruction : std::views::reverse(*section)) {
      if (is_removable(instruction) && !mentioned.contains(instruction.result)) continue;
      mention(kept.emplace_back(std::move(instruction)));
    }
    std::ranges::reverse(kept);
    *section = std::move(kept);
  }
  index_declarations();
}

bool Module::is_decorated(Id id) const {
  const auto decorates = [&](const Instruction& instruction) {
    return (instruction.opcode == spv::OpDecorate || instruction.opcode == spv::OpMemberDecorate) &&
           !instruction.operands.empty() && instruction.operands[0] == id;
  };
  return std::ranges::any_of(annotations_, decorates) || std::ranges::any_of(preamble, decorates);
}

void Module::index_declarations() {
  places_.clear();
  for (size_t place = 0; place < declarations_.size(); ++place) places_[declarations_[place].result] = place;
}

}  // namespace shakedown::fuzz::spirv
