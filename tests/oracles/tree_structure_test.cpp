// Each test adds one mistake to a well-formed shader in the tree IR.

#include <gmock/gmock.h>

#include <array>

#include "core/tree/builder.h"
#include "oracles/structure/structure.h"

namespace shakedown::tree {
namespace {

using ssa::ImageOperand;
using ssa::IntrinsicOp;

auto Breaks(const std::string& rule, const std::string& complaint) {
  return testing::AllOf(testing::StartsWith(rule + ": "), testing::HasSubstr(complaint));
}

class TreeStructure : public testing::Test {
 protected:
  std::string report() const {
    const std::optional<Finding> finding = check_structure(*shader_);
    return finding ? finding->rule + ": " + finding->detail : "";
  }

  // The report on a statement, which is then taken out again.
  std::string report_on(Statement& statement) const {
    std::string text = report();
    statement.remove();
    return text;
  }
  std::string report_on(Expression& expression) { return report_on(b_.evaluate(expression)); }
  std::string report_on(Variable& global) const {
    std::string text = report();
    shader_->remove_global(global);
    return text;
  }

  Variable& bound(const Type& type, Storage storage) const {
    Variable& global = shader_->add_global(type, storage, "bound");
    global.decorate(spv::Decoration::DescriptorSet, 0);
    global.decorate(spv::Decoration::Binding, 0);
    return global;
  }
  const Type& block_of(const Type& member) const {
    const TypeTable::MemberDescription only = {&member, "member"};
    return types_.structure("Block", {&only, 1}, true);
  }

  Constant& one() { return b_.integer(uint_type(), 1); }
  Constant& half(unsigned components = 1) { return b_.number(float_type(components), 0.5); }
  Reference& count() { return b_.reference(count_); }
  Expression& words() { return b_.field(b_.reference(data_), 0); }
  Atomic& increment(Expression& place) { return b_.atomic({ssa::AtomicOp::kIAdd}, uint_type(), place, {one()}); }
  static Expression& retyped(Expression& expression, const Type& type) {
    expression.set_type(type);
    return expression;
  }

  ShaderPtr shader_ = make_shader(Stage::kCompute);
  TypeTable& types_ = shader_->types();
  Builder b_{shader_->entry_point()};
  Variable& count_ = b_.local(uint_type(), "count");
  Variable& data_ = bound(block_of(types_.array(uint_type(), 0)), Storage::kBuffer);
  Variable& picture_ = bound(types_.image(float_type(), {}), Storage::kHandle);
};

TEST_F(TreeStructure, AcceptsAWellFormedShader) {
  b_.assign(count_, increment(b_.index(words(), b_.array_length(words()))));
  b_.at_end_of(b_.loop().step()).jump(JumpKind::kBreak);
  EXPECT_EQ(report(), "");
}

TEST_F(TreeStructure, PrintsItsComplaintAtTheStatement) {
  EXPECT_THAT(report_on(b_.assign(count_, half())), Breaks("type", "@count = 0.5\n  ^^^ the value does not have"));
}

TEST_F(TreeStructure, NodesHaveTheChildrenThatTheyTake) {
  Assign& assign = b_.assign(count_, one());
  assign.value().remove();
  EXPECT_THAT(report_on(assign), Breaks("links", "another number of children"));
  If& branch = b_.branch(b_.boolean(true));
  branch.else_block().replace_with(one());
  EXPECT_THAT(report_on(branch), Breaks("links", "wrong kind"));
  Expression& sum = b_.operation(ssa::Op::kIAdd, {one(), one()});
  sum.append(one());
  EXPECT_THAT(report_on(sum), Breaks("links", "another number of operands"));
  shader_->entry_point().body().append(one());
  EXPECT_THAT(report(), Breaks("links", "only a statement"));
}

TEST_F(TreeStructure, ANodeNamesItsParent) {
  Expression& sum = b_.operation(ssa::Op::kIAdd, {one(), one()});
  const_cast<alloc::List<Node>&>(sum.children()).push_back(one());
  EXPECT_THAT(report_on(sum), Breaks("links", "links disagree"));
}

TEST_F(TreeStructure, JumpsHaveSomewhereToGo) {
  EXPECT_THAT(report_on(b_.jump(JumpKind::kBreak)), Breaks("control-flow", "in no loop"));
  EXPECT_THAT(report_on(b_.jump(JumpKind::kDiscard)), Breaks("control-flow", "only a fragment shader"));
  EXPECT_THAT(report_on(b_.jump(JumpKind::kReturn, &one())), Breaks("links", "another number of children"));
  Loop& inner = b_.at_end_of(b_.loop().body()).loop();
  EXPECT_THAT(report_on(b_.at_end_of(inner.step()).jump(JumpKind::kContinue)),
              Breaks("control-flow", "no loop's body"));
  Builder(shader_->add_function("f", float_type())).jump(JumpKind::kReturn, &one());
  EXPECT_THAT(report(), Breaks("type", "gives another type"));
}

TEST_F(TreeStructure, SelectionsFitTheirBases) {
  EXPECT_THAT(report_on(b_.index(half(2), half())), Breaks("type", "not a scalar integer"));
  EXPECT_THAT(report_on(retyped(b_.index(half(2), one()), int_type())), Breaks("type", "its base's elements"));
  EXPECT_THAT(report_on(retyped(words(), int_type())), Breaks("type", "no such member"));
  EXPECT_THAT(report_on(b_.swizzle(half(2), "xz")), Breaks("type", "its base lacks"));
  EXPECT_THAT(report_on(retyped(count(), int_type())), Breaks("type", "type of its variable"));
}

TEST_F(TreeStructure, ArithmeticFitsItsOperands) {
  const Type& matrix = matrix_type(float_type(2), 2);
  EXPECT_EQ(report_on(b_.operation(ssa::Op::kIAdd, int_type(), {one(), one()})), "");
  EXPECT_THAT(report_on(b_.operation(ssa::Op::kIAdd, uint_type(), {one(), half()})), Breaks("type", "the operation"));
  EXPECT_THAT(report_on(b_.operation(ssa::Op::kFAbs, matrix, {b_.number(matrix, 1)})), Breaks("type", "the operation"));
  EXPECT_THAT(report_on(retyped(b_.product(b_.number(matrix, 1), half(2)), matrix)), Breaks("type", "a product"));
  EXPECT_THAT(report_on(b_.equality(one(), half())), Breaks("type", "two values of one type"));
  EXPECT_THAT(report_on(b_.constant(bool_type(), std::array<uint64_t, 1>{2})), Breaks("type", "bits do not fit"));
  EXPECT_THAT(report_on(b_.branch(one())), Breaks("type", "not a scalar boolean"));
}

TEST_F(TreeStructure, ConstructorsHaveJustEnoughOperands) {
  EXPECT_EQ(report_on(b_.construct(int_type(3), {one(), half(4)})), "");
  EXPECT_THAT(report_on(b_.construct(int_type(3), {half(2)})), Breaks("type", "too few"));
  EXPECT_THAT(report_on(b_.construct(int_type(2), {half(2), one()})), Breaks("type", "not needed"));
  EXPECT_THAT(report_on(b_.construct(types_.array(int_type(), 1), {one()})), Breaks("type", "element or member"));
  Variable& sampler = bound(types_.sampler(), Storage::kHandle);
  EXPECT_THAT(
      report_on(b_.construct(types_.sampled_image(*picture_.type), {b_.reference(picture_), b_.reference(sampler)})),
      Breaks("place", "only as the handle"));
}

TEST_F(TreeStructure, OnlyAWritablePlaceIsAssignedTo) {
  Variable& uniforms = bound(block_of(uint_type()), Storage::kUniform);
  EXPECT_THAT(report_on(b_.assign(one(), one())), Breaks("place", "not a place"));
  EXPECT_THAT(report_on(b_.assign(b_.field(b_.reference(uniforms), 0), one())), Breaks("place", "read-only"));
  EXPECT_THAT(report_on(b_.assign(b_.swizzle(b_.reference(b_.local(float_type(2))), "yy"), half(2))),
              Breaks("place", "repeats a component"));
}

TEST_F(TreeStructure, EffectsStandOnlyAtTheTop) {
  EXPECT_THAT(report_on(b_.operation(ssa::Op::kINot, {increment(b_.index(words(), one()))})), Breaks("effect", ""));
  EXPECT_THAT(report_on(b_.branch(b_.call(shader_->add_function("f", bool_type()), {}))), Breaks("effect", ""));
}

TEST_F(TreeStructure, ArgumentsFitTheirParameters) {
  Function& callee = shader_->add_function("f", void_type());
  callee.add_parameter(uint_type(), "a", Direction::kOut);
  callee.add_parameter(uint_type(), "b", Direction::kInOut);
  EXPECT_EQ(report_on(b_.call(callee, {count(), b_.reference(b_.local(uint_type()))})), "");
  EXPECT_THAT(report_on(b_.call(callee, {count(), half()})), Breaks("type", "type of its parameter"));
  EXPECT_THAT(report_on(b_.call(callee, {count(), count()})), Breaks("place", "a local of its own"));
  EXPECT_THAT(report_on(b_.call(callee, {count(), b_.index(words(), one())})), Breaks("place", "a local of its own"));
}

TEST_F(TreeStructure, NamesAreInScope) {
  Function& other = shader_->add_function("f", void_type());
  EXPECT_THAT(report_on(b_.reference(other.add_local(int_type(), "theirs"))),
              Breaks("scope", "neither its function's"));
  b_.evaluate(b_.call(other, {}));
  EXPECT_THAT(report_on(Builder(other).evaluate(b_.call(shader_->entry_point(), {}))), Breaks("scope", "recursive"));
  shader_->remove_function(other);
  EXPECT_THAT(report(), Breaks("scope", "not its shader's"));
}

TEST_F(TreeStructure, ARemovedLocalIsOutOfScope) {
  shader_->entry_point().remove_local(count_);
  EXPECT_THAT(report_on(count()), Breaks("scope", "neither its function's"));
}

TEST_F(TreeStructure, AtomicsAndIntrinsicsFitTheirRows) {
  EXPECT_THAT(report_on(increment(count())), Breaks("place", "an atomic needs"));
  EXPECT_THAT(report_on(b_.atomic({ssa::AtomicOp::kFAdd}, uint_type(), b_.index(words(), one()), {one()})),
              Breaks("type", "does not work on"));
  EXPECT_THAT(report_on(b_.intrinsic(IntrinsicOp::kElect, bool_type(), {count()})), Breaks("type", "a constant"));
  EXPECT_THAT(report_on(b_.intrinsic(IntrinsicOp::kDdx, void_type(), {half()})), Breaks("type", "kind of result"));
  EXPECT_THAT(report_on(b_.intrinsic(IntrinsicOp::kInterpolateAtCentroid, float_type(), {half()})),
              Breaks("place", "only an input"));
}

TEST_F(TreeStructure, ImageAccessesFitTheirRoles) {
  using enum ImageOperand;
  const auto fetch = [&](Expression& handle, ImageOperand first, ImageOperand second) {
    return report_on(
        b_.image_access({ssa::ImageOp::kFetch}, float_type(4), handle, std::array{first, second}, {count(), count()}));
  };
  EXPECT_EQ(fetch(b_.reference(picture_), kCoordinate, kLod), "");
  EXPECT_THAT(fetch(count(), kCoordinate, kLod), Breaks("type", "not an image"));
  EXPECT_THAT(fetch(b_.reference(picture_), kLod, kCoordinate), Breaks("type", "out of order"));
  EXPECT_THAT(fetch(b_.reference(picture_), kCoordinate, kConstantOffset), Breaks("type", "a constant"));
  EXPECT_THAT(fetch(b_.reference(picture_), kCoordinate, kData), Breaks("type", "other data"));
}

TEST_F(TreeStructure, OffsetsAndSizesNeedABuffer) {
  EXPECT_THAT(report_on(b_.array_length(count())), Breaks("place", "only a run-time array"));
  EXPECT_THAT(report_on(b_.buffer_size(words())), Breaks("place", "only a storage block"));
  EXPECT_THAT(report_on(b_.buffer_access(uint_type(), words(), one())), Breaks("place", "only in one block"));
  EXPECT_THAT(report_on(b_.buffer_access(bool_type(), b_.reference(data_), one())), Breaks("type", "only integers"));
  EXPECT_THAT(report_on(b_.buffer_access(uint_type(), b_.reference(data_), half())), Breaks("type", "a uint"));
  Variable& shared = shader_->add_global(uint_type(), Storage::kShared, "s");
  EXPECT_THAT(report_on(b_.assign(shared, b_.buffer_access(uint_type(), b_.reference(shared), one()))),
              Breaks("place", "both by offsets and by its type"));
}

TEST_F(TreeStructure, GlobalsFitTheirStorage) {
  EXPECT_THAT(report_on(bound(uint_type(), Storage::kBuffer)), Breaks("interface", "cannot hold"));
  EXPECT_THAT(report_on(bound(*data_.type, Storage::kUniform)), Breaks("interface", "cannot hold"));
  EXPECT_THAT(report_on(bound(block_of(*picture_.type), Storage::kUniform)), Breaks("interface", "cannot hold"));
  EXPECT_THAT(report_on(bound(uint_type(), Storage::kUniform)), Breaks("interface", "needs an offset"));
  EXPECT_THAT(report_on(bound(uint_type(), Storage::kInput)), Breaks("interface", "needs a location"));
  EXPECT_THAT(report_on(bound(uint_type(), Storage::kFunction)), Breaks("scope", "not a global"));
  EXPECT_THAT(report_on(shader_->add_global(*data_.type, Storage::kBuffer, "")), Breaks("interface", "a binding"));
  Variable& distances = shader_->add_global(float_type(4), Storage::kOutput, "distances");
  distances.decorate(spv::Decoration::BuiltIn, std::to_underlying(spv::BuiltIn::ClipDistance));
  distances.packed_length = 5;
  EXPECT_THAT(report_on(distances), Breaks("interface", "hold all its floats"));
}

TEST_F(TreeStructure, LocalsHoldValues) {
  count_.is_constant = true;
  EXPECT_THAT(report(), Breaks("type", "have an initialiser"));
  count_.initializer.assign(count_, std::array<uint64_t, 2>{1, 2});
  EXPECT_THAT(report(), Breaks("type", "for each scalar"));
  count_.type = picture_.type;
  EXPECT_THAT(report(), Breaks("type", "no local can"));
}

TEST_F(TreeStructure, ParametersAreValuesOrHandlesPassedIn) {
  shader_->add_function("f", void_type()).add_parameter(*picture_.type, "image", Direction::kOut);
  EXPECT_THAT(report(), Breaks("type", "only passed in"));
  shader_->entry_point().add_parameter(int_type(), "argument");
  EXPECT_THAT(report(), Breaks("scope", "an entry point"));
}

TEST_F(TreeStructure, ABuiltInFunctionKeepsToItself) {
  const alloc::Site site = alloc::Site::current();
  const auto built_in = alloc::make_root<Function>(site, "f", void_type(), Function::Origin::kBuiltIn, site);
  Builder inside(*built_in);
  EXPECT_FALSE(check_structure(*built_in));
  Statement& read = inside.evaluate(inside.reference(data_));
  EXPECT_EQ(check_structure(*built_in).value().rule, "scope");
  read.remove();
  inside.evaluate(inside.intrinsic(IntrinsicOp::kEmitVertex, void_type()));
  EXPECT_THAT(check_structure(*built_in).value().detail, testing::HasSubstr("^^^ a built-in function can write only"));
}

}  // namespace
}  // namespace shakedown::tree
