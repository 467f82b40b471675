#include "core/spirv/writer.h"

#include <algorithm>

#include "core/spirv/reader.h"
#include "core/ssa/builder.h"
#include "harness/load/load.h"
#include "oracles/behaviour.h"
#include "oracles/structure/structure.h"
#include "tests/support/shaders.h"

namespace shakedown::test {
namespace {

using ssa::Builder;
using ssa::JumpKind;
using ssa::Op;
using ssa::Path;
using ssa::Value;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr ValueType kWord = ValueType::integer(32);

// Writes the shader, and expects a valid module that reads back and computes the same values. Gives the module's text.
std::string round_trip(const ssa::ShaderPtr& shader) {
  const std::optional<Finding> malformed = check_structure(*shader);
  EXPECT_FALSE(malformed) << malformed.value_or(Finding()).detail;
  const Words words = spirv::write(*shader);
  std::string text = disassemble(words);
  EXPECT_EQ(validation_error(words), std::nullopt) << text;

  const Expected<ssa::ShaderPtr> back = spirv::read(words);
  if (!back) {
    ADD_FAILURE() << back.error().message << "\n" << text;
    return text;
  }
  BehaviourOracle oracle(*shader, {});
  const std::optional<Finding> difference = oracle.check(**back);
  EXPECT_FALSE(difference) << difference.value_or(Finding()).detail << text;
  EXPECT_EQ(oracle.inconclusive_reason(), "") << text;
  EXPECT_GT(oracle.compared(), 0U) << text;
  return text;
}

std::string round_trip_fragment(std::string_view text) { return round_trip(compile(text, {}, Stage::kFragment)); }

size_t occurrences(std::string_view text, std::string_view phrase) {
  size_t count = 0;
  for (size_t at = text.find(phrase); at != std::string_view::npos; at = text.find(phrase, at + 1)) ++count;
  return count;
}

// For IR that no source gives. The shader has a buffer of eight words, and says nothing of its environment.
class Built : public testing::Test {
 protected:
  Built() {
    const TypeTable::MemberDescription words = {&types().array(numeric_type(kWord), 8, 4), "w", 0};
    buffer_ = &shader_->add_global(types().structure("Data", {&words, 1}, true), Storage::kBuffer, "data");
    const std::array<Decoration, 2> binding = {{{spv::Decoration::DescriptorSet, 0}, {spv::Decoration::Binding, 0}}};
    buffer_->decorations.assign(*buffer_, binding);
  }

  Builder& b() { return builder_; }
  const ssa::ShaderPtr& shader() const { return shader_; }
  TypeTable& types() const { return shader_->types(); }
  Path words() const { return Path(*buffer_).child(0); }
  Path word(uint32_t index) const { return words().child(index); }

  Value& low_bits(uint32_t index, uint32_t mask) {
    return b().alu(Op::kIAnd, {b().load(word(index)), b().integer(mask)});
  }
  Value& is_odd(uint32_t index) { return b().alu(Op::kIEq, {low_bits(index, 1), b().integer(1)}); }

  // Gives the block that has the jump.
  ssa::Block& jump_if(Value& condition, JumpKind kind) {
    ssa::If& branch = b().begin_if(condition);
    ssa::Block& block = b().jump(kind).block();
    b().end(branch);
    return block;
  }

 private:
  ssa::ShaderPtr shader_ = ssa::make_shader(Stage::kCompute);
  Builder builder_{shader_->entry_point()};
  Variable* buffer_ = nullptr;
};

bool is_for_32_bits_only(Op op) {
  return op == Op::kBitfieldInsert || op == Op::kUBitfieldExtract || op == Op::kSBitfieldExtract ||
         op == Op::kBitReverse || op == Op::kBitCount;
}

TEST(Writer, SpellsEveryOperationAtEveryType) {
  for (const ssa::OpInfo& info : ssa::all_ops()) {
    const ssa::ShaderPtr shader = ssa::make_shader(Stage::kCompute);
    Builder b(shader->entry_point());
    size_t count = 0;
    for (const ssa::Signature& signature : ssa::signatures(info.op)) {
      if (is_for_32_bits_only(info.op) && signature.operands[0].bits != 32) continue;
      std::vector<ssa::Source> operands;
      for (const ValueType type : signature.operands) operands.emplace_back(b.load(b.local(numeric_type(type))));
      b.store(b.local(numeric_type(signature.result)), b.alu(info.op, operands, signature.result.bits));
      ++count;
    }
    const Words words = spirv::write(*shader);
    ASSERT_EQ(validation_error(words), std::nullopt) << info.name;
    if (info.spelling.set == ssa::Spelling::Set::kNone) continue;
    EXPECT_GE(std::ranges::count(operations(spirv::read(words).value()), info.name), count) << info.name;
  }
}

TEST_F(Built, SwizzledOperandsBecomeShufflesExtractsAndSplats) {
  Value& scalar = b().load(word(0));
  Value& pair = b().alu(Op::kVec2, {scalar, b().load(word(1))});
  Value& sum = b().alu(Op::kISub, {ssa::Source(pair, {2, {1, 0}}), scalar});
  Value& picked = b().alu(Op::kSelect, {is_odd(2), sum, pair});
  b().store(word(3), b().alu(Op::kISub, {ssa::Source(picked).component(0), ssa::Source(picked).component(1)}));
  EXPECT_THAT(round_trip(shader()), AllOf(HasSubstr("OpVectorShuffle"), HasSubstr("OpCompositeExtract")));
}

TEST_F(Built, SeveralContinuesAreMergedInTheContinueBlock) {
  Value& zero = b().integer(0);
  ssa::Loop& loop = b().begin_loop();
  ssa::Phi& counter = b().phi(kWord);
  counter.add_source(loop.block_before(), zero);
  jump_if(b().alu(Op::kULt, {b().integer(9), counter}), JumpKind::kBreak);
  for (uint32_t step = 1; step <= 2; ++step) {
    Value& next = b().alu(Op::kIAdd, {counter, b().integer(step)});
    counter.add_source(jump_if(is_odd(step), JumpKind::kContinue), next);
  }
  counter.add_source(b().block(), b().alu(Op::kIAdd, {counter, b().integer(7)}));
  b().end(loop);
  b().store(word(0), counter);
  EXPECT_EQ(occurrences(round_trip(shader()), "OpPhi"), 2U);
}

TEST_F(Built, ALoopMayHaveNoBackEdge) {
  Value& first = b().load(word(1));
  ssa::Loop& loop = b().begin_loop();
  ssa::Phi& phi = b().phi(kWord);
  phi.add_source(loop.block_before(), first);
  b().store(word(0), phi);
  b().jump(JumpKind::kBreak);
  b().end(loop);
  EXPECT_THAT(round_trip(shader()), HasSubstr("OpLoopMerge"));
}

TEST_F(Built, WhatFollowsALoopWithNoExitIsLeftOut) {
  ssa::Loop& loop = b().begin_loop();
  b().store(word(0), b().alu(Op::kIAdd, {b().load(word(0)), b().integer(1)}));
  jump_if(is_odd(0), JumpKind::kReturn);
  b().end(loop);
  b().store(word(1), b().integer(777));
  EXPECT_THAT(round_trip(shader()), AllOf(HasSubstr("OpUnreachable"), Not(HasSubstr("777"))));
}

TEST_F(Built, APhiDropsTheSourceThatComesFromDeadCode) {
  ssa::If& outer = b().begin_if(is_odd(0));
  ssa::If& inner = b().begin_if(is_odd(1));
  b().jump(JumpKind::kReturn);
  b().begin_else(inner);
  b().jump(JumpKind::kReturn);
  b().end(inner);
  Value& dead = b().alu(Op::kIMul, {b().load(word(2)), b().integer(777)});
  b().begin_else(outer);
  Value& live = b().load(word(3));
  b().end(outer);
  b().store(word(4), b().merge(outer, dead, live));
  EXPECT_THAT(round_trip(shader()), AllOf(Not(HasSubstr("OpPhi")), Not(HasSubstr("777"))));
}

TEST_F(Built, RegistersBecomeVariables) {
  ssa::Register& single = b().reg(kWord);
  ssa::Register& array = b().reg(kWord, 2);
  b().store_register(single, b().load(word(0)));
  b().store_register(array, b().load_register(single), &b().integer(0));
  b().store_register(array, b().load(word(1)), &b().integer(1));
  b().store(word(3), b().load_register(array, &low_bits(2, 1)));
  EXPECT_EQ(occurrences(round_trip(shader()), " Function\n"), 2U);
}

TEST_F(Built, ArgumentsThatAreNotWholeVariablesStillAlias) {
  ssa::Function& callee = shader()->add_function("double_then_copy");
  Builder inner(callee);
  Variable& first = inner.parameter(numeric_type(kWord), Storage::kBuffer);
  Variable& second = inner.parameter(numeric_type(kWord), Storage::kBuffer);
  Variable& result = inner.parameter(numeric_type(kWord), Storage::kFunction);
  inner.store(first, inner.alu(Op::kIAdd, {inner.load(first), inner.load(first)}));
  inner.copy(result, second);

  const Path results = b().local(types().array(numeric_type(kWord), 2));
  const Path chosen = words().child(low_bits(7, 3));
  b().call(callee, std::array{chosen, chosen, results.child(0)});
  b().call(callee, std::array{chosen, chosen, results.child(0)});
  b().call(callee, std::array{word(1), chosen, results.child(1)});
  b().copy(word(4), results.child(0));
  b().copy(word(5), results.child(1));
  EXPECT_EQ(occurrences(round_trip(shader()), "OpFunctionEnd"), 3U);
}

TEST_F(Built, NoFunctionHasTwoNamesForOneVariable) {
  uint32_t results = 0;
  for (const Storage storage : {Storage::kFunction, Storage::kPrivate, Storage::kShared}) {
    ssa::Function& callee = shader()->add_function("store_both");
    Builder inner(callee);
    Variable& first = inner.parameter(numeric_type(kWord), storage);
    Variable& second = inner.parameter(numeric_type(kWord), storage);
    inner.store(first, inner.integer(1));
    inner.store(second, inner.integer(2));
    inner.copy(word(results++), first);

    const Path both = storage == Storage::kFunction ? b().local(numeric_type(kWord))
                                                    : shader()->add_global(numeric_type(kWord), storage, "global");
    b().call(callee, std::array{both, both});
  }
  EXPECT_EQ(occurrences(round_trip(shader()), "OpFunctionParameter"), 1U);
}

TEST_F(Built, ACopyMayChangeSignedness) {
  const Path local = b().local(types().array(numeric_type(kWord, true), 8));
  b().copy(local, words());
  b().store(local.child(1), b().load(local.child(2)));
  b().copy(words(), local);
  EXPECT_THAT(round_trip(shader()), HasSubstr("OpBitcast %int"));
}

TEST_F(Built, ALongCopyBetweenLayoutsIsALoop) {
  const Type& row = types().array(numeric_type(kWord), 300);
  Variable& table = shader()->add_global(row, Storage::kPrivate, "table");
  std::vector<uint64_t> squares(row.length);
  for (uint64_t index = 0; index < squares.size(); ++index) squares[index] = index * index;
  table.initializer.assign(table, squares);

  const Path local = b().local(types().array(numeric_type(kWord, true), row.length));
  ssa::If& branch = b().begin_if(b().boolean(true));
  b().copy(local, table);
  Value& copied = b().load(local.child(low_bits(0, 255)));
  b().begin_else(branch);
  Value& zero = b().integer(0);
  b().end(branch);
  b().store(word(1), b().merge(branch, copied, zero));
  const std::string text = round_trip(shader());
  EXPECT_THAT(text, HasSubstr("OpLoopMerge"));
  EXPECT_EQ(occurrences(text, "OpStore"), 2U);
}

TEST_F(Built, DeclaresWhatTheCodeNeeds) {
  Value& byte = b().resize(b().load(word(0)), 8, false);
  Value& half = b().alu(Op::kUToF, {byte}, 16);
  b().store(word(1), b().resize(b().alu(Op::kFToU, {half}, 64), 32, false));
  EXPECT_THAT(round_trip(shader()), AllOf(HasSubstr("OpCapability Int8"), HasSubstr("OpCapability Float16"),
                                          HasSubstr("OpCapability Int64"), Not(HasSubstr("Int16"))));
}

TEST_F(Built, FollowsTheRulesOfTheVersion) {
  b().copy(word(0), word(1));
  const auto at_version = [&](uint32_t version) {
    shader()->environment().spirv_version = version;
    return round_trip(shader());
  };
  EXPECT_THAT(at_version(0x00010000), AllOf(HasSubstr("Version: 1.0"), HasSubstr("storage_buffer_storage_class")));
  EXPECT_THAT(at_version(0x00010300), AllOf(HasSubstr("\"main\"\n"), Not(HasSubstr("OpExtension"))));
  EXPECT_THAT(at_version(0x00010400), HasSubstr("\"main\" %data"));
  EXPECT_THAT(at_version(0x00010700), HasSubstr("Version: 1.6"));
}

TEST_F(Built, AMatrixAtAnAddressKeepsItsLayout) {
  const Type& matrix = types().matrix(numeric_type(ValueType::floating(32, 2)), 2, 16, true);
  const Path place(b().resize(b().load(word(0)), 64, false), matrix);
  b().store(place.child(0), b().load(place.child(1)));
  const Words module = spirv::write(*shader());
  EXPECT_EQ(validation_error(module), std::nullopt);
  EXPECT_THAT(disassemble(module), AllOf(HasSubstr("0 RowMajor"), HasSubstr("0 MatrixStride 16")));
}

constexpr std::string_view kCallsAndLoops = R"(
  struct Pair { int a; vec2 b[2]; };
  const uint primes[4] = uint[](2, 3, 5, 7);
  uint search(inout Pair pair, uint limit) {
    for (uint i = 0; i < 4; ++i) {
      if (primes[i] > limit) return i;
      if ((w[i] & 1) == 0) continue;
      switch (w[i] & 6) { case 0: pair.a += 3; case 2: pair.a *= -2; break; default: return 9; }
    }
    return 4;
  }
  void main() {
    Pair pair = Pair(int(w[4]), vec2[](vec2(1), vec2(2)));
    w[5] = search(pair, w[6] & 7);
    w[7] = uint(pair.a) + uint(pair.b[w[0] & 1].y);
  })";

TEST(Writer, TakesTheIrAtEveryPointOfThePipeline) {
  const ssa::ShaderPtr shader = compile(kCallsAndLoops);
  EXPECT_THAT(round_trip(shader), HasSubstr("OpFunctionCall"));
  for (const char* pass : {"lower_initializers", "lower_returns", "inline_functions", "lower_var_copies",
                           "lower_vars_to_ssa", "lower_locals_to_regs", "opt_copy_prop", "from_ssa", "regs_to_ssa"}) {
    SCOPED_TRACE(pass);
    ASSERT_FALSE(run_checked(shader, pass).finding);
    round_trip(shader);
  }
}

TEST(Writer, KeepsNames) {
  EXPECT_THAT(round_trip(compile(kCallsAndLoops)),
              AllOf(HasSubstr("OpName %Pair \"Pair\""), HasSubstr("OpMemberName %Pair 1 \"b\""), HasSubstr("\"limit\""),
                    HasSubstr("\"search(")));
}

TEST(Writer, PutsAMatrixLayoutOnItsMember) {
  const std::string text = round_trip(compile(R"(
    struct Inner { mat3x2 m[2]; };
    layout(std140, binding = 1, row_major) uniform In { Inner from; };
    layout(std430, binding = 2) buffer Out { Inner to; };
    void main() { Inner local = from; to = local; })"));
  EXPECT_THAT(text, AllOf(HasSubstr("0 RowMajor"), HasSubstr("0 MatrixStride 16"), HasSubstr("0 ColMajor"),
                          HasSubstr("0 MatrixStride 8")));
}

TEST(Writer, KeepsPreciseOperationsPrecise) {
  const std::string text = round_trip(compile(R"(void main() {
    precise float exact = float(w[0] & 15) * 3.0;
    w[1] = uint(exact) + uint(float(w[2] & 15) + 1.0);
  })"));
  EXPECT_THAT(text, HasSubstr("NoContraction"));
}

TEST(Writer, GivesSignedMemoryAndAtomicsTheirOwnType) {
  EXPECT_THAT(round_trip(compile(R"(
    layout(binding = 1) buffer Signed { int a; int16_t b; int rest[]; };
    void main() { b = -2s; w[0] = atomicMin(a, int(w[1])) + atomicCompSwap(a, 3, rest.length()); })")),
              AllOf(HasSubstr("OpAtomicSMin %int"), HasSubstr("OpAtomicCompareExchange %int"),
                    HasSubstr("OpConstant %short -2"), HasSubstr("OpArrayLength")));
}

TEST(Writer, AlignsAccessesToPhysicalBuffers) {
  const Words words = spirv::write(*compile(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; dvec2 value; int numbers[2]; };
    layout(push_constant) uniform Root { Node first; };
    void main() { first.next.value = first.value; first.numbers = first.next.numbers; })"));
  EXPECT_EQ(validation_error(words), std::nullopt);
  EXPECT_THAT(disassemble(words), AllOf(HasSubstr("OpConvertUToPtr"), HasSubstr("Aligned 8")));
  EXPECT_TRUE(spirv::read(words));
}

TEST(Writer, WritesEveryKindOfSampling) {
  const std::string text = round_trip_fragment(R"(#version 450
    uniform isampler2D combined; uniform sampler2DShadow shadow; uniform sampler2DMS multi;
    uniform texture2D image; uniform sampler filtering;
    in vec4 at; flat in ivec2 texel; out vec4 colour;
    void main() {
      colour = textureOffset(combined, at.xy, ivec2(-1, 2), 0.5) + textureProjLod(combined, at, 1.0);
      colour += textureGrad(sampler2D(image, filtering), at.xy, at.zw, at.wz) + textureProj(shadow, at);
      colour += textureGatherOffsets(combined, at.xy, ivec2[](ivec2(-1), ivec2(0), ivec2(1), ivec2(2)), 1);
      colour += textureGatherOffset(shadow, at.xy, at.z, texel) + texelFetch(multi, texel, 1);
      colour += vec4(textureSize(combined, 1), textureQueryLevels(combined), textureSamples(multi));
      colour.xy += textureQueryLod(combined, at.xy);
    })");
  for (const char* phrase :
       {"OpImageSampleImplicitLod %v4int", "Bias|ConstOffset", "OpImageSampleProjExplicitLod", "OpSampledImage", "Grad",
        "OpImageSampleProjDrefImplicitLod", "ConstOffsets", "OpImageDrefGather", "OpImageFetch", "OpImageQuerySizeLod",
        "OpImageQueryLevels", "OpImageQuerySamples", "OpImageQueryLod", "%int_n1"}) {
    EXPECT_THAT(text, HasSubstr(phrase));
  }
}

TEST(Writer, WritesStorageImagesAndSparseResidency) {
  const std::string text = round_trip_fragment(R"(#version 450
    #extension GL_ARB_sparse_texture2 : require
    layout(r32i) uniform iimage2D counts; layout(r32ui) uniform uimage2DMS multi; uniform sampler2DShadow shadow;
    in vec3 at; flat in ivec2 texel; out ivec4 result;
    void main() {
      float depth;
      int code = sparseTextureARB(shadow, at, depth) | sparseImageLoadARB(counts, texel, result);
      imageStore(counts, texel, result - 1);
      result.x = imageAtomicCompSwap(counts, texel, -1, 2) + int(imageAtomicAdd(multi, texel, 3, 1u));
      result.y = sparseTexelsResidentARB(code) ? imageSize(counts).x : 0;
    })");
  for (const char* phrase : {"OpImageSparseSampleDrefImplicitLod", "OpImageSparseRead", "OpImageWrite",
                             "OpImageTexelPointer", "OpAtomicCompareExchange %int", "OpImageSparseTexelsResident"}) {
    EXPECT_THAT(text, HasSubstr(phrase));
  }
}

TEST(Writer, MarksTheHandleThatIsSampledAsNonUniform) {
  const std::string text = round_trip_fragment(R"(#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    uniform texture2D images[4]; uniform sampler filtering;
    flat in int which; out vec4 colour;
    void main() { colour = texture(sampler2D(images[nonuniformEXT(which & 3)], filtering), vec2(0)); })");
  const size_t end = text.find(" = OpSampledImage");
  const size_t start = text.rfind('%', end);
  EXPECT_THAT(text, HasSubstr("OpDecorate " + text.substr(start, end - start) + " NonUniform"));
}

TEST(Writer, WritesIntrinsicsFromTheirShapes) {
  const ssa::ShaderPtr shader = compile(R"(#version 450
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_clustered : require
    #extension GL_EXT_demote_to_helper_invocation : require
    in vec2 at; out vec2 colour;
    void main() {
      colour = dFdxFine(at) + interpolateAtSample(at, 1) + subgroupInclusiveAdd(at) + subgroupClusteredMin(at, 4);
      memoryBarrier();
      if (at.x > 1e9) demote;
    })",
                                        {}, Stage::kFragment);
  shader->environment().capabilities.create(shader->environment(), 0);
  const Words words = spirv::write(*shader);
  EXPECT_EQ(validation_error(words), std::nullopt);
  EXPECT_THAT(disassemble(words),
              AllOf(ContainsRegex("InclusiveScan %[0-9]+\n"), ContainsRegex("ClusteredReduce %[0-9]+ %uint_4\n")));
  const std::vector<std::string> names = operations(spirv::read(words).value());
  for (const char* name : {"ddx_fine", "interpolate_at_sample", "memory_barrier", "demote"}) {
    EXPECT_THAT(names, Contains(name));
  }
}

}  // namespace
}  // namespace shakedown::test
