// The builder, the clones and the printer of the tree IR.

#include "core/tree/builder.h"

#include "core/alloc/audit.h"
#include "core/alloc/parts.h"
#include "core/tree/print.h"
#include "oracles/ownership/ownership.h"
#include "oracles/structure/structure.h"
#include "tests/support/trees.h"

namespace shakedown::tree {
namespace {

using ssa::Op;
using testing::HasSubstr;

// What the ownership and structure oracles say, once the garbage has been swept.
std::string complaint_about(const Shader& shader) {
  const alloc::Moment start;
  alloc::sweep(shader);
  std::optional<Finding> finding = OwnershipOracle().check(shader, start, Swept::kYes).finding;
  if (!finding) finding = check_structure(shader);
  return finding ? finding->report("test") : "";
}

class TreeBuilder : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(complaint_about(*shader_), ""); }

  Expression& integer(int value) { return b_.integer(int_type(), value); }

  ShaderPtr shader_ = make_shader(Stage::kVertex);
  Function& main_ = shader_->entry_point();
  Builder b_{main_};
  Variable& x_ = b_.local(int_type(), "x");
};

TEST_F(TreeBuilder, PutsStatementsAtItsCursor) {
  const Assign& last = b_.assign(x_, integer(3));
  const Loop& loop = b_.before(last.value()).loop();
  b_.at_start_of(main_.body()).assign(x_, integer(1));
  const If& test = b_.at_end_of(loop.body()).branch(b_.boolean(true));
  b_.at_end_of(test.else_block()).jump(JumpKind::kBreak);
  b_.at_end_of(loop.step()).assign(x_, integer(2));
  EXPECT_EQ(to_string(main_), R"(function main(): void {
  local @x: i32
  @x = 1
  loop {
    if true {
    } else {
      break
    }
  } step {
    @x = 2
  }
  @x = 3
}
)");
}

TEST_F(TreeBuilder, RewritesAnExpressionWithItselfAsAnOperand) {
  const Assign& assign = b_.assign(x_, b_.operation(Op::kISub, {integer(1), integer(2)}));
  b_.rewrite(assign.value().operand(0), [&](Expression& old) -> Expression& { return b_.operation(Op::kINeg, {old}); });
  EXPECT_EQ(to_string(assign.value()), "isub(ineg(1), 2)");
}

TEST_F(TreeBuilder, PinsOnlyTheIndicesThatCanChange) {
  Variable& grid = b_.local(shader_->types().array(int_type(4), 2), "grid");
  const Assign& assign = b_.assign(b_.index(b_.index(b_.reference(grid), b_.reference(x_)), integer(3)), integer(0));
  b_.before(assign).pin_indices(assign.target());
  EXPECT_THAT(to_string(main_), HasSubstr("  @index = @x\n  @grid[@index][3] = 0\n"));
}

TEST_F(TreeBuilder, LeavesWhatIsRemovedAsGarbageOfTheFunction) {
  Assign& assign = b_.assign(x_, integer(1));
  assign.remove();
  EXPECT_EQ(alloc::header_of(&assign).owner, &alloc::header_of(&main_));
  EXPECT_TRUE(alloc::sweep(*shader_));
}

TEST_F(TreeBuilder, CopiesANodeWithoutItsNeighbours) {
  const Operation& sum = b_.operation(Op::kIAdd, {b_.reference(x_), integer(1)});
  const Expression& copy = b_.copy(sum.operand(0));
  EXPECT_EQ(copy.parent(), nullptr);
  EXPECT_EQ(copy.next(), nullptr);
  EXPECT_EQ(variable_of(copy), &x_);
}

TEST(TreeTypes, OfOperationsAndProducts) {
  const Type& mat2x3 = matrix_type(float_type(3), 2);
  const auto type_of = [](Op op, const Type& a, const Type& b) { return result_type(op, std::array{&a, &b}); };
  EXPECT_EQ(type_of(Op::kIAdd, int_type(), uint_type(3)), &int_type(3));
  EXPECT_EQ(type_of(Op::kFDiv, float_type(), mat2x3), &mat2x3);
  EXPECT_EQ(type_of(Op::kFMin, mat2x3, mat2x3), nullptr);
  EXPECT_EQ(type_of(Op::kFAdd, float_type(2), float_type(3)), nullptr);
  EXPECT_EQ(product_type(mat2x3, float_type(2)), &float_type(3));
  EXPECT_EQ(product_type(float_type(3), mat2x3), &float_type(2));
  EXPECT_EQ(product_type(mat2x3, mat2x3), nullptr);
}

TEST(TreeClone, OfAShaderOutlivesItsOriginal) {
  ShaderPtr shader = test::compile_tree(R"(
    struct Pair { uint a, b; };
    uint sum(Pair p) { return p.a + max(p.b, 5u); }
    void main() { for (int i = 0; i < 2; ++i) w[i] = sum(Pair(w[i], w[2])); })");
  const std::string text = to_string(*shader);
  const ShaderPtr copy = clone(*shader);
  shader.reset();
  EXPECT_EQ(complaint_about(*copy), "");
  EXPECT_EQ(to_string(*copy), text);
  EXPECT_THAT(test::words_after(copy, {1, 2, 3}), HasSubstr("00000006 00000007 00000003"));
}

TEST(TreeClone, OfAFrozenBodyBelongsToTheShader) {
  const ShaderPtr shader = test::compile_tree("void main() { w[0] = uint(reflect(float(w[1]), 2.0)); }");
  const Block& body = test::all<Call>(shader).at(0)->callee().body();
  const Expression& frozen = *body.children().last()->to<Jump>().value();
  Expression& copy = Builder(shader->entry_point()).copy(frozen);
  EXPECT_EQ(to_string(copy), to_string(frozen));
  copy.operand(1).remove();
  EXPECT_EQ(frozen.children().size(), 2U);
  EXPECT_THAT(alloc::take_trespasses(), testing::IsEmpty());
  EXPECT_EQ(complaint_about(*shader), "");
}

TEST(TreePrinter, TellsVariablesOfOneNameApartAndShowsNotes) {
  const ShaderPtr shader = test::compile_tree("void main() { uint n = 1u; { uint n = 2u; w[0] = n; } }");
  const Assign* second = test::all<Assign>(shader).at(1);
  EXPECT_THAT(to_string(*shader, {{&second->value(), "look here"}}),
              HasSubstr("  @n = 1u\n  @n#1 = 2u\n  ^^^ look here\n"));
}

}  // namespace
}  // namespace shakedown::tree
