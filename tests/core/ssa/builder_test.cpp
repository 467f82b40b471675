// The operation table, the types, the builder and the printer.

#include "core/ssa/builder.h"

#include <gmock/gmock.h>

#include "core/ssa/print.h"
#include "oracles/structure/structure.h"

namespace shakedown::ssa {
namespace {

constexpr ValueType kInt = ValueType::integer(32);
constexpr ValueType kFloat = ValueType::floating(32);

std::optional<ValueType> type_of(Op op, std::initializer_list<ValueType> operands, unsigned result_bits = 0) {
  return result_type(op, operands, result_bits);
}

TEST(Ops, HaveDistinctNamesThatFindThem) {
  for (const OpInfo& op : all_ops()) EXPECT_EQ(find_op(op.name), op.op) << op.name;
  EXPECT_EQ(find_op("fgt"), std::nullopt);
}

TEST(Ops, GiveTheTypesOfTheirRows) {
  EXPECT_EQ(type_of(Op::kShl, {ValueType::integer(64, 2), ValueType::integer(8, 2)}), ValueType::integer(64, 2));
  EXPECT_EQ(type_of(Op::kFLt, {kFloat.with_components(3), kFloat.with_components(3)}), ValueType::boolean(3));
  EXPECT_EQ(type_of(Op::kDot, {kFloat.with_components(3), kFloat.with_components(3)}), kFloat);
  EXPECT_EQ(type_of(Op::kPack, {ValueType::integer(16, 4)}), ValueType::integer(64));
  EXPECT_EQ(type_of(Op::kUnpack, {kInt}, 8), ValueType::integer(8, 4));
  EXPECT_EQ(type_of(Op::kSToF, {kInt}, 16), ValueType::floating(16));
}

TEST(Ops, RefuseWhatSpirvDoes) {
  EXPECT_FALSE(type_of(Op::kIAdd, {kInt, ValueType::integer(16)}));
  EXPECT_FALSE(type_of(Op::kFAdd, {kInt, kInt}));
  EXPECT_FALSE(type_of(Op::kSelect, {ValueType::boolean(), kInt, kFloat}));
  EXPECT_FALSE(type_of(Op::kSin, {ValueType::floating(64)}));
  EXPECT_FALSE(type_of(Op::kDot, {kFloat, kFloat}));
  EXPECT_FALSE(type_of(Op::kUToU, {kInt}, 32));
  EXPECT_FALSE(type_of(Op::kPack, {ValueType::integer(8, 3)}));
  EXPECT_FALSE(type_of(Op::kUnpack, {ValueType::integer(64)}, 8));
  EXPECT_FALSE(type_of(Op::kBitsToFloat, {ValueType::integer(8)}));
}

TEST(Builder, MakesWellFormedCodeForEverySignature) {
  EXPECT_EQ(signatures(Op::kIAdd).size(), 4U * kMaxComponents);
  for (const OpInfo& op : all_ops()) {
    const ShaderPtr shader = make_shader(Stage::kCompute);
    Builder b(shader->entry_point());
    EXPECT_FALSE(signatures(op.op).empty()) << op.name;
    for (const Signature& signature : signatures(op.op)) {
      std::vector<Source> operands;
      for (const ValueType type : signature.operands) operands.emplace_back(b.undef(type));
      EXPECT_EQ(b.alu(op.op, operands, signature.result.bits).type(), signature.result) << op.name;
    }
    EXPECT_FALSE(check_structure(*shader)) << op.name;
  }
}

TEST(Types, AreSharedUnlessTheirLayoutsDiffer) {
  const ShaderPtr shader = make_shader(Stage::kCompute);
  TypeTable& types = shader->types();
  const Type& column = numeric_type(kFloat.with_components(3));
  const Type& laid_out = types.array(types.matrix(column, 2, 16, true), 5, 48);
  const Type& plain = types.array(types.matrix(column, 2), 5);
  EXPECT_NE(&laid_out, &plain);
  EXPECT_EQ(&types.without_layout(laid_out), &plain);
  EXPECT_EQ(plain.scalar_count, 30U);
  EXPECT_TRUE(same_shape(laid_out, plain));
  EXPECT_FALSE(same_shape(plain, types.array(types.matrix(column, 3), 5)));
}

TEST(Print, ShowsDerefsSwizzlesRegistersAndControlFlow) {
  const ShaderPtr shader = make_shader(Stage::kFragment);
  const Type& colours = shader->types().array(numeric_type(kFloat.with_components(2)), 3);
  const Type& light = shader->types().structure("Light", std::array{TypeTable::MemberDescription{&colours, "colours"}});
  Builder b(shader->entry_point());
  b.local(light, "light");
  const Path second = b.local(light, "light");
  Value& index = b.integer(2);
  Value& colour = b.load(second.child(0).child(index));
  b.begin_loop();
  b.set_precise(true);
  b.store_register(b.reg(colour.type(), 4), b.alu(Op::kFMul, {colour, b.floating(0.5)}), &index);
  b.jump(JumpKind::kBreak);

  EXPECT_EQ(to_string(*shader), R"(shader frag
struct Light { colours: array<f32x2, 3> }

function main {
  local @light: struct Light
  local @light#1: struct Light
  register r0: f32x2[4]
  block 2:
    %0: i32 = constant 2
    %1: f32x2 = load @light#1.colours[%0]
  loop {
    block 1:
      %2: f32 = constant 0.5
      %3: f32x2 = precise fmul %1, %2.xx
      store_register r0, %3, %0
      break
  }
  block 0:
}
)");
}

}  // namespace
}  // namespace shakedown::ssa
