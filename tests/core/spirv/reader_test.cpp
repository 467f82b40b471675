#include "core/spirv/reader.h"

#include <bit>

#include "core/ssa/image.h"
#include "core/support/faults.h"
#include "tests/core/spirv/reading.h"

namespace shakedown::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

const Variable& global(const ssa::ShaderPtr& shader, std::string_view name) {
  for (const Variable& variable : shader->globals()) {
    if (variable.name.view() == name) return variable;
  }
  throw std::invalid_argument("no global " + std::string(name));
}

std::vector<ssa::ImageAccess*> image_accesses(const ssa::Function& function) {
  return ssa::collect<ssa::ImageAccess>(function.blocks());
}

// Whether a GLSL expression over floats, with `one` read from the buffer, is within a thousandth of `expected`.
bool is_near(std::string_view expression, std::string_view expected) {
  const std::string text = fmt::format(
      "void main() {{ float one = float(w[0]); w[0] = uint(all(lessThan(abs(vec4({}) - vec4({})), vec4(0.001)))); }}",
      expression, expected);
  return run(text, {1})[0] == 1;
}

TEST(ReaderArithmetic, ExpandsGeometricFunctions) {
  EXPECT_TRUE(
      is_near("length(vec2(3, 4) * one), length(-2 * one), distance(vec2(one), vec2(6, 13)), 0", "5, 2, 13, 0"));
  EXPECT_TRUE(is_near("normalize(vec3(2, 3, 6) * one) * 7, normalize(-3 * one)", "2, 3, 6, -1"));
  EXPECT_TRUE(is_near("cross(vec3(one, 2, 3), vec3(4, 5, 7)), 0", "-1, 5, -3, 0"));
  EXPECT_TRUE(
      is_near("reflect(vec2(one, -2), vec2(0, 1)), faceforward(vec2(1, 2), vec2(one), vec2(1))", "1, 2, -1, -2"));
  EXPECT_TRUE(is_near("refract(vec2(0.8, -0.6), vec2(0, 1), 0.75 * one), refract(vec2(0.8, -0.6), vec2(0, 1), 2 * one)",
                      "0.6, -0.8, 0, 0"));
  EXPECT_FALSE(is_near("length(vec2(3, 4) * one)", "5.01"));
}

TEST(ReaderArithmetic, ExpandsMatrixOperations) {
  EXPECT_TRUE(is_near("mat3x2(one, 2, 3, 4, 5, 6) * vec3(1, 10, 100), 0, 0", "531, 642, 0, 0"));
  EXPECT_TRUE(is_near("vec2(1, 10) * mat3x2(one, 2, 3, 4, 5, 6), 0", "21, 43, 65, 0"));
  EXPECT_TRUE(is_near("mat3x2(one, 2, 3, 4, 5, 6) * mat2x3(1, 0, 2, 0, 1, 1)", "11, 14, 8, 10"));
  EXPECT_TRUE(is_near("transpose(outerProduct(vec2(one, 2), vec2(3, 5))) * 2.0", "6, 10, 12, 20"));
  EXPECT_TRUE(is_near("inverse(mat2(one, 2, 3, 4))", "-2, 1, 1.5, -0.5"));
  EXPECT_TRUE(is_near("inverse(mat3(one, 2, 3, 0, 1, 4, 5, 6, 0))[0], 0", "-24, 18, 5, 0"));
  const std::string matrix = "mat4(one, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)";
  EXPECT_TRUE(is_near("determinant(" + matrix + ")", "30"));
  EXPECT_TRUE(is_near("inverse(" + matrix + ") * (" + matrix + " * vec4(1, 2, 3, 4))", "1, 2, 3, 4"));
}

TEST(ReaderArithmetic, SplitsResultsThatArePairs) {
  EXPECT_THAT(run(R"(void main() {
    uint a = w[0], b = w[1];
    w[0] = uaddCarry(a, b, w[1]);
    umulExtended(a, b, w[2], w[3]);
    float whole;
    int exponent;
    w[4] = uint(-4 * modf(-2.75 * b, whole));
    w[5] = uint(-whole);
    w[6] = uint(8 * frexp(float(b), exponent));
    w[7] = exponent;
  })",
                  {0xffffffff, 3, 0, 0, 0, 0, 0, 0}),
              ElementsAre(2, 1, 2, 0xfffffffd, 1, 8, 6, 2));
}

TEST(ReaderArithmetic, BitcastRegroupsFromTheLowBits) {
  EXPECT_THAT(run(Assembly{.header = "OpCapability Int16",
                           .declarations = R"(
    %ushort = OpTypeInt 16 0
    %shorts = OpTypeVector %ushort 4
    %pair = OpTypeVector %uint 2)",
                           .body = R"(
    %x = OpLoad %uint %w0
    %y = OpLoad %uint %w1
    %both = OpCompositeConstruct %pair %x %y
    %split = OpBitcast %shorts %both
    %turned = OpVectorShuffle %shorts %split %split 1 2 7 4
    %joined = OpBitcast %pair %turned
    %low = OpCompositeExtract %uint %joined 0
    %high = OpCompositeExtract %uint %joined 1
    OpStore %w0 %low
    OpStore %w1 %high
    OpReturn)"}
                      .text(),
                  {0x22221111, 0x44443333}),
              ElementsAre(0x33332222, 0x11114444));
}

TEST(ReaderArithmetic, IntegerDotProductsExtendEachSide) {
  EXPECT_THAT(run(Assembly{.header = R"(
    OpCapability DotProduct
    OpCapability DotProductInput4x8BitPacked
    OpExtension "SPV_KHR_integer_dot_product")",
                           .body = R"(
    %x = OpLoad %uint %w0
    %signed = OpSDot %uint %x %x PackedVectorFormat4x8Bit
    %unsigned = OpUDot %uint %x %x PackedVectorFormat4x8Bit
    %mixed = OpSUDot %uint %x %x PackedVectorFormat4x8Bit
    OpStore %w0 %signed
    OpStore %w1 %unsigned
    OpStore %w2 %mixed
    OpReturn)"}
                      .text(),
                  {0x020000ff, 0, 0}),
              ElementsAre(5, 255 * 255 + 4, -251U));
}

TEST(ReaderArithmetic, NoContractionIsPreciseAndNothingIsFolded) {
  const auto shader = compile("void main() { precise float x = float(w[0]) * 2.0; uint y = w[1] * 1; }");
  std::vector<std::string> precise;
  for (const ssa::Alu* alu : ssa::collect<ssa::Alu>(shader->entry_point().blocks())) {
    if (alu->is_precise()) precise.emplace_back(alu->name());
  }
  EXPECT_THAT(precise, ElementsAre("fmul"));
  EXPECT_THAT(operations(shader), Contains("imul"));
}

TEST(ReaderConstants, SpecialisationConstantsTakeTheirDefaults) {
  const auto shader = compile(R"(#version 450
    layout(local_size_x_id = 0, local_size_x = 6, local_size_y = 2) in;
    layout(binding = 0) buffer Data { uint w[]; };
    layout(constant_id = 1) const int n = 5;
    const ivec2 pair = ivec2(n, n * 3).yx;
    shared uint cells[n > 4 ? pair.x + 1 : 1];
    void main() { cells[0] = 1; w[0] = pair.y - 7; })");
  EXPECT_EQ(global(shader, "cells").type->length, 16);
  EXPECT_THAT(run(shader, {0}), ElementsAre(-2U));
  ASSERT_EQ(shader->environment().execution_modes.size(), 1);
  EXPECT_THAT(shader->environment().execution_modes[0].operands, ElementsAre(6, 2, 1));
}

// What a run on three zeros shows.
std::string shown(const Assembly& assembly) {
  const Words input(3);
  return interpreter::show_run(*compile(assembly.text()), {.buffer = input}).text;
}

TEST(ReaderConstants, UndefinedPartsStayUndefined) {
  constexpr std::string_view kDeclarations = R"(
    %Pair = OpTypeVector %uint 2
    %Pairs = OpTypeArray %Pair %u1
    %to_local = OpTypePointer Function %Pairs
    %to_private = OpTypePointer Private %Pairs
    %undefined = OpUndef %uint
    %whole = OpConstantComposite %Pair %u4 %u3
    %half = OpConstantComposite %Pair %u4 %undefined
    %shuffled = OpSpecConstantOp %Pair VectorShuffle %whole %whole 0 0xffffffff
    %inserted = OpSpecConstantOp %Pair CompositeInsert %undefined %whole 1
    %larger = OpSpecConstantOp %Pair BitwiseOr %half %half
    %halves = OpConstantComposite %Pairs %half
    %private = OpVariable %to_private Private %halves
    %give_type = OpTypeFunction %Pair)";
  constexpr std::string_view kFunction = R"(
    %give = OpFunction %Pair None %give_type
    %start = OpLabel
    %local = OpVariable %to_local Function %halves
    %held = OpLoad %Pairs %local
    %first = OpCompositeExtract %Pair %held 0
    OpReturnValue %first
    OpFunctionEnd)";
  for (const char* source :
       {"OpCopyObject %Pair %half", "OpCopyObject %Pair %shuffled", "OpCopyObject %Pair %inserted",
        "OpCopyObject %Pair %larger", "OpCompositeExtract %Pair %loaded 0", "OpFunctionCall %Pair %give"}) {
    const std::string body = fmt::format(R"(
      %loaded = OpLoad %Pairs %private
      %pair = {}
      %x = OpCompositeExtract %uint %pair 0
      %y = OpCompositeExtract %uint %pair 1
      OpStore %w0 %x
      OpStore %w1 %y
      OpReturn)",
                                         source);
    EXPECT_THAT(shown({.declarations = kDeclarations, .functions = kFunction, .body = body}),
                testing::StartsWith("00000004 ? 00000000"))
        << source;
  }
}

TEST(ReaderConstants, NoChoiceIsMadeForASpecialisationConstant) {
  const Assembly assembly = {.declarations = R"(
    %count = OpSpecConstant %uint 33
    %negative = OpSpecConstant %uint 0xfffffff9
    %inexact = OpSpecConstant %float 1.0009
    %too_far = OpSpecConstantOp %uint ShiftLeftLogical %u1 %count
    %in_range = OpSpecConstantOp %uint ShiftLeftLogical %u1 %u3
    %remainder = OpSpecConstantOp %uint SMod %negative %u3
    %rounded = OpSpecConstantOp %float QuantizeToF16 %inexact)",
                             .body = R"(
    %bits = OpBitcast %uint %rounded
    OpStore %w0 %too_far
    OpStore %w1 %in_range
    OpStore %w2 %remainder
    OpReturn)"};
  EXPECT_THAT(shown(assembly), testing::StartsWith("? 00000008 00000002"));
  EXPECT_THAT(operations(compile(assembly.text())),
              testing::AllOf(Contains("shl").Times(1), Contains("smod"), Contains("quantize_to_f16")));
}

TEST(ReaderConstants, AClusterSizeMayHaveAnyWidth) {
  EXPECT_THAT(run(Assembly{.header = "OpCapability Int16\nOpCapability GroupNonUniformClustered",
                           .declarations = "%ushort = OpTypeInt 16 0\n%two = OpConstant %ushort 2",
                           .body = R"(
    %sum = OpGroupNonUniformIAdd %uint %u3 ClusteredReduce %u4 %two
    OpStore %w0 %sum
    OpReturn)"}
                      .text(),
                  {0}),
              ElementsAre(4));
}

TEST(ReaderData, LargeConstantIsOneTable) {
  std::string text = "const uint kSquares[40] = uint[](0";
  for (int index = 1; index < 40; ++index) text += fmt::format(", {}", index * index);
  const auto shader = compile(text + "); void main() { w[0] = kSquares[w[0]]; w[1] = kSquares[w[1]]; }");
  EXPECT_TRUE(global(shader, "table").is_constant);
  EXPECT_THAT(shader->globals(), SizeIs(2));
  EXPECT_THAT(operations(shader), Contains("store").Times(2));
  EXPECT_THAT(run(shader, {7, 39}), ElementsAre(49, 1521));
}

TEST(ReaderData, LoadedArrayKeepsItsValueAndInsertionMakesAnother) {
  const auto shader = compile(Assembly{.declarations = R"(
    %length = OpConstant %uint 1000
    %Array = OpTypeArray %uint %length
    %to_Array = OpTypePointer Private %Array
    %to_element = OpTypePointer Private %uint
    %zeros = OpConstantNull %Array
    %array = OpVariable %to_Array Private %zeros)",
                                       .body = R"(
    %before = OpLoad %Array %array
    %element = OpAccessChain %to_element %array %u2
    OpStore %element %u3
    %changed = OpCompositeInsert %Array %u4 %before 2
    %old = OpCompositeExtract %uint %before 2
    %new = OpCompositeExtract %uint %changed 2
    OpStore %w0 %old
    OpStore %w1 %new
    OpReturn)"}
                                  .text());
  EXPECT_LT(operations(shader).size(), 20);
  EXPECT_THAT(run(shader, {9, 9}), ElementsAre(0, 4));
}

TEST(ReaderData, LayoutIsInTheTypesAndNotInLocals) {
  const auto shader = compile(R"(#version 450
    struct Item { uint tag; mat2 m[1]; };
    layout(binding = 0, std430, row_major) buffer Data { Item item; } data;
    void main() { Item copy = data.item; data.item.m[0][0] = copy.m[0][1]; })");
  EXPECT_EQ(global(shader, "data").storage, Storage::kBuffer);
  const Type& matrix = *global(shader, "data").type->child(0).child(1).element;
  EXPECT_TRUE(matrix.row_major);
  EXPECT_EQ(matrix.stride, 8);
  for (const Variable& local : shader->entry_point().locals()) {
    EXPECT_EQ(&shader->types().without_layout(*local.type), local.type);
  }
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  EXPECT_THAT(run(shader, {0, 0, bits(1), bits(2), bits(3), bits(4)}),
              ElementsAre(0, 0, bits(2), bits(2), bits(4), bits(4)));
}

TEST(ReaderData, GroupsDecorateAndPrecisionIsDropped) {
  const auto shader = compile(Assembly{.decorations = R"(
    OpDecorate %group Coherent
    OpDecorate %group RelaxedPrecision
    %group = OpDecorationGroup
    OpGroupDecorate %group %data
    OpGroupMemberDecorate %group %Data 0)"}
                                  .text());
  const Variable& data = *shader->globals().first();
  EXPECT_TRUE(data.decoration(spv::Decoration::Coherent));
  EXPECT_FALSE(data.decoration(spv::Decoration::RelaxedPrecision));
  EXPECT_THAT(data.type->members[0].decorations.span(), ElementsAre(Decoration{spv::Decoration::Coherent}));
}

TEST(ReaderData, AddressesAreIntegersAndRootsOfDerefs) {
  const auto shader = compile(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, std430) buffer Node { Node next; uint value; };
    layout(push_constant) uniform Root { Node head; } root;
    void main() { root.head.next.value = 3; })");
  EXPECT_EQ(global(shader, "root").type->child(0).value, ValueType::integer(64));
  const std::vector<ssa::Store*> stores = ssa::collect<ssa::Store>(shader->entry_point().blocks());
  ASSERT_THAT(stores, SizeIs(1));
  EXPECT_EQ(stores[0]->deref().storage(), Storage::kPhysicalBuffer);
  EXPECT_EQ(stores[0]->deref().root_type().members[1].offset, 8);
}

TEST(ReaderData, SubtractionsAndCountsAreAtomicAdditions) {
  const auto shader = compile(Assembly{.body = R"(
    %a = OpAtomicISub %uint %w0 %u1 %u0 %u3
    %b = OpAtomicIDecrement %uint %w1 %u1 %u0
    %c = OpAtomicIIncrement %uint %w2 %u1 %u0
    %d = OpAtomicCompareExchange %uint %w3 %u1 %u0 %u0 %a %u4
    OpReturn)"}
                                  .text());
  EXPECT_THAT(run(shader, {10, 10, 10, 4}), ElementsAre(7, 9, 11, 10));
}

TEST(ReaderCalls, PassesValuesReferencesAndResults) {
  EXPECT_THAT(run(R"(
    struct Pair { uint a, b; };
    Pair swapped(const Pair pair, const uint more, inout uint count) {
      if (++count > 1) return pair;
      return Pair(pair.b + more, pair.a);
    }
    void main() {
      uint count = 0;
      Pair pair = swapped(swapped(Pair(w[0], w[1]), 10, count), 100, count);
      w[0] = pair.a; w[1] = pair.b; w[2] = count;
    })",
                  {1, 2, 0}),
              ElementsAre(12, 1, 2));
}

TEST(ReaderCalls, KeepsOnlyWhatTheEntryPointUses) {
  const Words words = module_of(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %vertex "place" %position
    OpEntryPoint Fragment %fragment "paint" %colour
    OpExecutionMode %fragment OriginUpperLeft
    OpName %colour "colour"
    OpDecorate %position BuiltIn Position
    OpDecorate %colour Location 2
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %output = OpTypePointer Output %vec4
    %position = OpVariable %output Output
    %colour = OpVariable %output Output
    %vertex = OpFunction %void None %action
    %1 = OpLabel
    OpReturn
    OpFunctionEnd
    %fragment = OpFunction %void None %action
    %2 = OpLabel
    OpKill
    OpFunctionEnd)");
  EXPECT_THAT(spirv::entry_point_names(words).value(), ElementsAre("place", "paint"));
  EXPECT_TRUE(spirv::read(words, 0).value()->environment().execution_modes.empty());
  const ssa::ShaderPtr shader = spirv::read(words, 1).value();
  EXPECT_EQ(shader->stage(), Stage::kFragment);
  EXPECT_THAT(shader->globals(), SizeIs(1));
  EXPECT_EQ(global(shader, "colour").decoration(spv::Decoration::Location), 2);
  EXPECT_THAT(operations(shader), ElementsAre("kill"));
}

TEST(ReaderCalls, PlantedFaultPutsALocalOnAnotherFunction) {
  constexpr std::string_view kText = "void f() { uint x = w[0]; w[1] = x; } void main() { f(); }";
  EXPECT_NO_THROW(compile(kText));
  const PlantedFault fault(Fault::kLocalInStaleFunction);
  EXPECT_THAT([&] { compile(kText); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("wrong-owner")));
}

TEST(ReaderImages, FollowsSeparateHandlesThroughCalls) {
  const auto shader = compile(R"(#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform texture2D images[];
    layout(binding = 1) uniform sampler filtering;
    layout(location = 0) flat in int index;
    layout(location = 0) out vec4 colour;
    vec4 look(texture2D image, sampler with) { return textureLodOffset(sampler2D(image, with), vec2(0), 1, ivec2(2)); }
    void main() { colour = look(images[0], filtering) + texture(sampler2D(images[nonuniformEXT(index)], filtering), vec2(0)); })",
                              {}, Stage::kFragment);
  const ssa::ImageAccess& direct = *image_accesses(shader->entry_point()).at(0);
  EXPECT_TRUE(direct.image().is_non_uniform());
  EXPECT_EQ(direct.sampler()->variable(), &global(shader, "filtering"));
  const ssa::ImageAccess& called = *image_accesses(*shader->functions().last()).at(0);
  EXPECT_TRUE(called.image().variable()->is_parameter);
  EXPECT_NE(called.find(ssa::ImageOperand::kLod), nullptr);
  EXPECT_NE(called.find(ssa::ImageOperand::kConstantOffset), nullptr);
}

TEST(ReaderImages, SpareComponentsOfACoordinateDoNotCount) {
  const auto texel_at = [](std::string_view coordinate) {
    const std::string body = fmt::format(R"(
      %image = OpLoad %Sampled %descriptor
      %where = OpCompositeConstruct {}
      %texel = OpImageSampleExplicitLod %vec4 %image %where Lod %half
      %red = OpCompositeExtract %float %texel 0
      %bits = OpBitcast %uint %red
      OpStore %w0 %bits
      OpReturn)",
                                         coordinate);
    return run(Assembly{.decorations = "OpDecorate %descriptor DescriptorSet 0\nOpDecorate %descriptor Binding 1",
                        .declarations = R"(
      %vec2 = OpTypeVector %float 2
      %vec4 = OpTypeVector %float 4
      %half = OpConstant %float 0.5
      %third = OpConstant %float 0.33
      %undefined = OpUndef %float
      %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
      %Sampled = OpTypeSampledImage %Image
      %to_descriptor = OpTypePointer UniformConstant %Sampled
      %descriptor = OpVariable %to_descriptor UniformConstant)",
                        .body = body}
                   .text(),
               {0});
  };
  EXPECT_EQ(texel_at("%vec2 %half %half"), texel_at("%vec4 %half %half %third %undefined"));
  EXPECT_NE(texel_at("%vec2 %half %half"), texel_at("%vec2 %half %third"));
}

TEST(ReaderImages, SparseAccessIsATexelAndACode) {
  const auto shader = compile(R"(#version 450
    #extension GL_ARB_sparse_texture2 : require
    layout(binding = 0) uniform sampler2D image;
    layout(location = 0) out vec4 colour;
    void main() {
      const ivec2 offsets[4] = ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3));
      if (!sparseTexelsResidentARB(sparseTextureGatherOffsetsARB(image, vec2(0), offsets, colour, 1))) discard;
    })",
                              {}, Stage::kFragment);
  const std::vector<ssa::ImageAccess*> accesses = image_accesses(shader->entry_point());
  ASSERT_THAT(accesses, SizeIs(2));
  EXPECT_NE(accesses[0]->mode().gives_residency, accesses[1]->mode().gives_residency);
  EXPECT_THAT(accesses[0]->operands(), SizeIs(6));
}

TEST(ReaderImages, VariableThatHoldsOneImageIsResolved) {
  Assembly assembly{.header = "OpCapability ImageQuery",
                    .decorations = "OpDecorate %first Binding 1\nOpDecorate %second Binding 2",
                    .declarations = R"(
    %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %to_descriptor = OpTypePointer UniformConstant %Image
    %to_held = OpTypePointer Private %Image
    %true = OpConstantTrue %bool
    %first = OpVariable %to_descriptor UniformConstant
    %second = OpVariable %to_descriptor UniformConstant
    %held = OpVariable %to_held Private)"};
  const auto read_with = [&](std::string_view stored_in_arm) {
    const std::string body = fmt::format(R"(
      %a = OpLoad %Image %first
      %b = OpLoad %Image %second
      OpStore %held %b
      OpSelectionMerge %end None
      OpBranchConditional %true %arm %end
      %arm = OpLabel
      OpStore %held {}
      OpBranch %end
      %end = OpLabel
      %image = OpLoad %Image %held
      %levels = OpImageQueryLevels %uint %image
      OpReturn)",
                                         stored_in_arm);
    assembly.body = body;
    return spirv::read(assembly.unchecked());
  };
  const ssa::ShaderPtr shader = read_with("%b").value();
  EXPECT_EQ(image_accesses(shader->entry_point()).at(0)->image().variable()->decoration(spv::Decoration::Binding), 2);
  EXPECT_THAT(read_with("%a").error().message, HasSubstr("one of several images"));
}

TEST(ReaderDebug, NonSemanticInstructionsArePassedOverAmongPhis) {
  const Words words = Assembly{.header = R"(
    OpExtension "SPV_KHR_non_semantic_info"
    %notes = OpExtInstImport "NonSemantic.Notes")",
                               .body = R"(
    OpBranch %next
    %next = OpLabel
    %a = OpPhi %uint %u1 %entry
    %note = OpExtInst %void %notes 7 %a
    OpNoLine
    %b = OpPhi %uint %u2 %entry
    OpStore %w0 %b
    OpReturn
    %late = OpExtInst %void %notes 8)"}
                          .unchecked();
  EXPECT_THAT(run(spirv::read(words).value(), {0}), ElementsAre(2));
}

}  // namespace
}  // namespace shakedown::test
