// Reads the instructions that are rows of the table of intrinsics, by the shape that each row gives.

#include <algorithm>

#include "core/spirv/reader/instructions.h"
#include "core/spirv/reader/spellings.h"

namespace shakedown::spirv::reader {
namespace {

using enum ssa::IntrinsicOp;

constexpr ValueType kBool = ValueType::boolean();
constexpr ValueType kWord = ValueType::integer(32);
constexpr ValueType kMask = ValueType::integer(32, 4);

struct Operands {
  std::vector<ssa::Source> sources;  // The constants too.
  std::vector<ssa::Path> paths;
  std::vector<ValueType> types;  // Of the `v` operands only.
  uint32_t literal = 0;
};

Operands read_operands(Frame& frame, std::string_view shape, Words words) {
  const bool last_is_optional = shape.ends_with('?');
  if (last_is_optional) shape.remove_suffix(1);
  require(words.size() == shape.size() || (last_is_optional && words.size() + 1 == shape.size()),
          "the number of operands is wrong");
  Operands operands;
  for (size_t index = 0; index < words.size(); ++index) {
    switch (shape[index]) {
      case 'p': operands.paths.push_back(frame.pointer(words[index])); break;
      case 'l': operands.literal = words[index]; break;
      case 'c': operands.sources.emplace_back(frame.builder().integer(frame.declarations().word(words[index]))); break;
      default: operands.types.push_back(operands.sources.emplace_back(frame.value(words[index])).type());
    }
  }
  return operands;
}

bool is_index(ValueType type) { return type.is_int() && type.is_scalar(); }

bool is_interpolant(const ssa::Path& path, ValueType result) {
  return path.storage() == Storage::kInput && result.is_float() && path.type->value == result;
}

bool ends_in_runtime_array(const Type& type, uint32_t member) {
  return type.is_struct() && type.length != 0 && member == type.length - 1 && type.child(member).is_runtime_array();
}

// The typing rules of the specification.
bool is_well_typed(ssa::IntrinsicOp op, ValueType result, const Operands& operands) {
  const std::vector<ValueType>& types = operands.types;
  switch (op) {
    case kDdx:
    case kDdy:
    case kFwidth:
    case kDdxFine:
    case kDdyFine:
    case kFwidthFine:
    case kDdxCoarse:
    case kDdyCoarse:
    case kFwidthCoarse:
    case kSubgroupFAdd:
    case kSubgroupFMul:
    case kSubgroupFMin:
    case kSubgroupFMax: return result.is_float() && types[0] == result;
    case kSubgroupIAdd:
    case kSubgroupIMul:
    case kSubgroupSMin:
    case kSubgroupUMin:
    case kSubgroupSMax:
    case kSubgroupUMax:
    case kSubgroupIAnd:
    case kSubgroupIOr:
    case kSubgroupIXor: return result.is_int() && types[0] == result;
    case kSubgroupBAnd:
    case kSubgroupBOr:
    case kSubgroupBXor: return result.is_bool() && types[0] == result;
    case kInterpolateAtCentroid: return is_interpolant(operands.paths[0], result);
    case kInterpolateAtSample: return is_interpolant(operands.paths[0], result) && types[0] == kWord;
    case kInterpolateAtOffset:
      return is_interpolant(operands.paths[0], result) && types[0].is_float() && types[0].components == 2;
    case kArrayLength: return result == kWord && ends_in_runtime_array(*operands.paths[0].type, operands.literal);
    case kTexelsResident: return result == kBool && is_index(types[0]);
    case kControlBarrier:
    case kMemoryBarrier:
    case kBeginInterlock:
    case kEndInterlock:
    case kEmitVertex:
    case kEndPrimitive:
    case kEmitStreamVertex:
    case kEndStreamPrimitive:
    case kDemote: return result.is_void();
    case kIsHelperInvocation:
    case kElect:
    case kVoteAllEqual: return result == kBool;
    case kVoteAll:
    case kVoteAny: return result == kBool && types[0] == kBool;
    case kBallot: return result == kMask && types[0] == kBool;
    case kInverseBallot: return result == kBool && types[0] == kMask;
    case kBallotBitExtract: return result == kBool && types[0] == kMask && is_index(types[1]);
    case kBallotBitCount:
    case kBallotFindLsb:
    case kBallotFindMsb: return is_index(result) && types[0] == kMask;
    case kBroadcastFirst:
    case kQuadSwap: return types[0] == result;
    case kBroadcast:
    case kShuffle:
    case kShuffleXor:
    case kShuffleUp:
    case kShuffleDown:
    case kQuadBroadcast: return types[0] == result && is_index(types[1]);
  }
  fail("unknown intrinsic");
}

void add_intrinsic(Frame& frame, const Instruction& instruction, ssa::IntrinsicOp op, const Operands& operands) {
  const ValueType type = instruction.type != 0 ? frame.result_type(instruction) : ValueType{};
  require(is_well_typed(op, type, operands), "an operand or the result has the wrong type");
  ssa::Value& result = frame.builder().intrinsic(op, type, operands.sources, operands.paths, operands.literal);
  if (!type.is_void()) frame.define(instruction, result);
}

// SPV_KHR_subgroup_vote and SPV_KHR_shader_ballot. Before SPIR-V 1.5 only a shuffle can take an index that is computed.
constexpr auto kOldSubgroupInstructions = std::to_array<std::pair<spv::Op, ssa::IntrinsicOp>>({
    {spv::Op::OpSubgroupAllKHR, kVoteAll},
    {spv::Op::OpSubgroupAnyKHR, kVoteAny},
    {spv::Op::OpSubgroupAllEqualKHR, kVoteAllEqual},
    {spv::Op::OpSubgroupBallotKHR, kBallot},
    {spv::Op::OpSubgroupFirstInvocationKHR, kBroadcastFirst},
    {spv::Op::OpSubgroupReadInvocationKHR, kShuffle},
});

}  // namespace

bool read_intrinsic(Frame& frame, const Instruction& instruction, ssa::Spelling spelling, Words words) {
  const ssa::IntrinsicInfo* row = find_intrinsic(spelling);
  if (row == nullptr) return false;
  if (row->shape.starts_with("cl") && instruction[1] > std::to_underlying(spv::GroupOperation::ClusteredReduce)) {
    decline("partitioned subgroup operations are not supported");
  }
  if (row->op == kArrayLength && frame.result_type(instruction).bits == 64) decline("64-bit lengths are not supported");
  add_intrinsic(frame, instruction, row->op, read_operands(frame, row->shape, words));
  return true;
}

// Each is an instruction of SPIR-V 1.3 without its scope, so the shader is written as that version at least.
bool read_old_subgroup_instruction(Frame& frame, const Instruction& instruction) {
  constexpr uint32_t kVersionWithSubgroups = 0x00010300;
  const auto* row =
      std::ranges::find(kOldSubgroupInstructions, instruction.opcode, [](auto pair) { return pair.first; });
  if (row == kOldSubgroupInstructions.end()) return false;

  Operands operands = read_operands(frame, ssa::info(row->second).shape.substr(1), instruction.operands);
  operands.sources.emplace(operands.sources.begin(), frame.builder().integer(std::to_underlying(spv::Scope::Subgroup)));
  add_intrinsic(frame, instruction, row->second, operands);
  uint32_t& version = frame.declarations().shader().environment().spirv_version;
  version = std::max(version, kVersionWithSubgroups);
  return true;
}

}  // namespace shakedown::spirv::reader
