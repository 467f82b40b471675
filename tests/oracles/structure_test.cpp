#include "oracles/structure/structure.h"

#include <gmock/gmock.h>

#include "core/spirv/writer.h"
#include "core/ssa/builder.h"
#include "core/ssa/clone.h"
#include "core/ssa/dominance.h"

namespace shakedown::ssa {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

//   one = 1;  if (true) { two = one + one; }  merged = phi(two, one);  output = merged;
class Structure : public testing::Test {
 protected:
  Structure() {
    branch_ = &b_.begin_if(b_.boolean(true));
    two_ = &b_.alu(Op::kIAdd, {one_, one_});
    b_.end(*branch_);
    merged_ = &b_.merge(*branch_, *two_, one_).to<Phi>();
    store_ = &b_.store(output_, *merged_);
  }

  std::string report() const {
    const std::optional<Finding> finding = check_structure(*shader_);
    return finding ? finding->rule + ": " + finding->detail : "";
  }

  ShaderPtr shader_ = make_shader(Stage::kFragment);
  const Type& word_ = numeric_type(ValueType::integer(32));
  Variable& output_ = shader_->add_global(word_, Storage::kOutput, "result");
  Builder b_{shader_->entry_point()};
  Value& one_ = b_.integer(1);
  If* branch_;
  Value* two_;
  Phi* merged_;
  Store* store_;
};

TEST_F(Structure, AcceptsAWellFormedShader) { EXPECT_EQ(report(), ""); }

TEST_F(Structure, PrintsItsComplaintAtTheInstruction) {
  store_->operand(0).set(*two_);
  EXPECT_THAT(report(), AllOf(StartsWith("dominance"), HasSubstr("store @result, %2\n    ^^^ it uses a value whose")));
}

TEST_F(Structure, UseBeforeDefinition) {
  store_->operand(0).set(b_.integer(3));
  EXPECT_THAT(report(), AllOf(StartsWith("dominance"), HasSubstr("before the value's definition")));
}

TEST_F(Structure, UseOfARemovedValue) {
  two_->definition().remove();
  EXPECT_THAT(report(), AllOf(StartsWith("dominance"), HasSubstr("does not define")));
}

TEST_F(Structure, PhiSourceThatDoesNotDominateItsEdge) {
  merged_->sources().last()->use().set(*two_);
  EXPECT_THAT(report(), StartsWith("dominance"));
}

TEST_F(Structure, BreakOutsideALoop) {
  b_.jump(JumpKind::kBreak);
  EXPECT_THAT(report(), AllOf(StartsWith("control-flow"), HasSubstr("in no loop")));
}

TEST_F(Structure, InstructionAfterAJump) {
  b_.jump(JumpKind::kReturn);
  b_.block().insert_before(nullptr, *store_);
  EXPECT_THAT(report(), AllOf(StartsWith("control-flow"), HasSubstr("follows a jump")));
}

TEST_F(Structure, TwoBlocksInARow) {
  Region& body = b_.function().body();
  body.insert_before(nullptr, alloc::make<Block>(body, b_.function()));
  EXPECT_THAT(report(), AllOf(StartsWith("control-flow"), HasSubstr("alternate")));
}

TEST_F(Structure, StrayEntryInAListOfUses) {
  Use stray;
  stray.bind(*store_, one_);
  EXPECT_THAT(report(), StartsWith("use-list"));
  stray.clear();
}

TEST_F(Structure, MissingOperand) {
  branch_->condition().clear();
  EXPECT_THAT(report(), AllOf(StartsWith("use-list"), HasSubstr("if <nothing>")));
}

TEST_F(Structure, PhiThatLacksASource) {
  merged_->remove_source(*merged_->sources().first());
  EXPECT_THAT(report(), AllOf(StartsWith("phi"), HasSubstr("has no source")));
}

TEST_F(Structure, PhiWithASourceForAnEdgeThatIsGone) {
  b_.at_end_of(branch_->then_region().last_block()).jump(JumpKind::kReturn);
  EXPECT_THAT(report(), AllOf(StartsWith("phi"), HasSubstr("no predecessor")));
}

TEST_F(Structure, PhiAfterAnotherInstruction) {
  b_.block().insert_before(nullptr, *merged_);
  EXPECT_THAT(report(), AllOf(StartsWith("phi"), HasSubstr("come first")));
}

TEST_F(Structure, OperandOfAnotherSize) {
  two_->definition().operand(1).set(b_.before(two_->definition()).integer(1, 16));
  EXPECT_THAT(report(), AllOf(StartsWith("type"), HasSubstr("do not fit the operation")));
}

TEST_F(Structure, SwizzlePastTheEnd) {
  two_->definition().operand(1).set({one_, Swizzle::repeat(1)});
  EXPECT_THAT(report(), AllOf(StartsWith("type"), HasSubstr("%0.y")));
}

TEST_F(Structure, ConstantWithBitsBeyondItsSize) {
  b_.constant({ValueType::integer(8), {0x100}});
  EXPECT_THAT(report(), AllOf(StartsWith("type"), HasSubstr("beyond its type")));
}

TEST_F(Structure, ConditionThatIsNotABoolean) {
  branch_->condition().set(one_);
  EXPECT_THAT(report(), AllOf(StartsWith("type"), HasSubstr("condition")));
}

TEST_F(Structure, StoreToAnInput) {
  b_.store(shader_->add_global(word_, Storage::kInput, "in"), one_);
  EXPECT_THAT(report(), AllOf(StartsWith("type"), HasSubstr("read-only")));
}

TEST_F(Structure, RegisterArrayWithNoIndex) {
  b_.load_register(b_.reg(word_.value, 4));
  EXPECT_THAT(report(), AllOf(StartsWith("type"), HasSubstr("needs an index")));
}

TEST_F(Structure, ScopeThatIsNotAConstant) {
  b_.intrinsic(IntrinsicOp::kMemoryBarrier, {}, std::array{Source(*merged_), Source(one_)});
  EXPECT_THAT(report(), AllOf(StartsWith("type"), HasSubstr("must be a constant")));
}

TEST_F(Structure, LocalOfAnotherFunction) {
  b_.load(Builder(shader_->add_function("other")).local(word_));
  EXPECT_THAT(report(), AllOf(StartsWith("scope"), HasSubstr("another function")));
}

TEST_F(Structure, Recursion) {
  Function& other = shader_->add_function("other");
  b_.call(other, {});
  Builder(other).call(other, {});
  EXPECT_THAT(report(), AllOf(StartsWith("scope"), HasSubstr("recursive")));
}

TEST_F(Structure, CloneThatIsAnotherProgram) {
  const std::vector<uint32_t> written = spirv::write(*shader_);
  const ShaderPtr copy = clone(*shader_);
  EXPECT_FALSE(check_clone(*copy, written));
  collect<Store>(copy->entry_point().blocks()).front()->remove();
  EXPECT_EQ(check_clone(*copy, written).value().rule, "clone");
}

// The IR's own edits drop the cache, so this one goes round them, as a careless pass might.
TEST_F(Structure, StaleDominance) {
  b_.begin_loop();
  Jump& exit = b_.jump(JumpKind::kBreak);
  b_.function().dominance();
  EXPECT_EQ(report(), "");
  const_cast<alloc::List<Instruction>&>(exit.block().instructions()).remove(exit);
  EXPECT_THAT(report(), StartsWith("stale-analysis"));
}

}  // namespace
}  // namespace shakedown::ssa
