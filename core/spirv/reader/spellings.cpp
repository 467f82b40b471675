#include "core/spirv/reader/spellings.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/spirv/reader/failure.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

// The IR has no greater-than.
constexpr std::array<std::pair<spv::Op, ssa::Op>, 8> kMirrored = {{
    {OpUGreaterThan, ssa::Op::kULt},
    {OpUGreaterThanEqual, ssa::Op::kULe},
    {OpSGreaterThan, ssa::Op::kSLt},
    {OpSGreaterThanEqual, ssa::Op::kSLe},
    {OpFOrdGreaterThan, ssa::Op::kFLt},
    {OpFOrdGreaterThanEqual, ssa::Op::kFLe},
    {OpFUnordGreaterThan, ssa::Op::kFLtUnordered},
    {OpFUnordGreaterThanEqual, ssa::Op::kFLeUnordered},
}};

template <class Row>
const Row* find_row(std::span<const Row> table, ssa::Spelling spelling) {
  const auto found = std::ranges::find(table, spelling, &Row::spelling);
  return found != table.end() ? &*found : nullptr;
}

}  // namespace

std::optional<AluSpelling> find_alu(ssa::Spelling spelling) {
  if (spelling == core_spelling(OpBitcast)) return std::nullopt;
  if (const ssa::OpInfo* row = find_row(ssa::all_ops(), spelling)) return AluSpelling{row->op};
  for (const auto& [opcode, op] : kMirrored) {
    if (spelling == core_spelling(opcode)) return AluSpelling{op, true};
  }
  return std::nullopt;
}

const ssa::IntrinsicInfo* find_intrinsic(ssa::Spelling spelling) { return find_row(ssa::all_intrinsics(), spelling); }

void require_signature(ssa::Op op, ValueType result, std::span<const ValueType> operands) {
  if (ssa::result_type(op, operands, result.bits) == result) return;
  std::string list;
  for (const ValueType operand : operands) list += (list.empty() ? "" : ", ") + to_string(operand);
  reject("{} cannot give {} from ({})", ssa::info(op).name, to_string(result), list);
}

}  // namespace shakedown::spirv::reader
