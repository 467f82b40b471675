#include <random>

#include "core/spirv/reader.h"
#include "core/support/limits.h"
#include "oracles/ownership/ownership.h"
#include "oracles/structure/structure.h"
#include "tests/core/spirv/reading.h"

namespace shakedown::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// "invalid: ...", "unsupported: ..." or "read".
std::string outcome(const Words& words) {
  const Expected<ssa::ShaderPtr> shader = spirv::read(words);
  if (shader) return "read";
  return (shader.error().kind == Rejection::Kind::kInvalid ? "invalid: " : "unsupported: ") + shader.error().message;
}

std::string outcome(const Assembly& assembly) { return outcome(assembly.unchecked()); }

auto invalid_for(const char* cause) { return AllOf(StartsWith("invalid: word "), HasSubstr(cause)); }
auto unsupported_for(const char* cause) { return AllOf(StartsWith("unsupported: word "), HasSubstr(cause)); }

TEST(ReaderRejection, NamesWhatIsNotAModule) {
  EXPECT_THAT(outcome(Words{}), invalid_for("empty"));
  EXPECT_THAT(outcome(Words{1, 2, 3, 4, 5, 6}), invalid_for("not SPIR-V"));
  EXPECT_FALSE(spirv::entry_point_names({}));
  EXPECT_THAT(spirv::read(Assembly{}.unchecked(), 1).error().message, HasSubstr("no entry point 1"));
}

TEST(ReaderRejection, NewerVersionIsNoObstacle) {
  Words words = Assembly{}.unchecked();
  words[1] = 0x00010700;
  EXPECT_EQ(outcome(words), "read");
  words[1] = 0x00020000;
  EXPECT_THAT(outcome(words), invalid_for("not a version"));
}

TEST(ReaderRejection, EveryTruncationIsCalledOne) {
  Words words = Assembly{}.unchecked();
  EXPECT_EQ(outcome(words), "read");
  while (words.size() > 1) {
    words.pop_back();
    EXPECT_THAT(outcome(words), invalid_for("truncated"));
  }
}

TEST(ReaderRejection, NamesTheWordAndTheInstruction) {
  const Words words = Assembly{.body = "%sum = OpFAdd %float %u1 %u2\nOpReturn"}.unchecked();
  EXPECT_EQ(outcome(words),
            fmt::format("invalid: word {}: OpFAdd: fadd cannot give f32 from (i32, i32)", words.size() - 7));
}

TEST(ReaderRejection, BrokenRulesAreInvalid) {
  EXPECT_THAT(outcome({.body = "OpStore %w0 %late\n%late = OpIAdd %uint %u1 %u1\nOpReturn"}),
              invalid_for("not a value that has been defined"));
  EXPECT_THAT(outcome({.body = "%x = OpAccessChain %to_word %data %u1 %u0\nOpReturn"}),
              invalid_for("index into a struct"));
  EXPECT_THAT(outcome({.body = "OpStore %w0 %u1"}), invalid_for("does not end in a branch"));
  EXPECT_THAT(outcome({.body = "OpReturnValue %u1"}), invalid_for("function's type"));
  EXPECT_THAT(outcome({.body = "%x = OpFunctionCall %void %main\nOpReturn"}), invalid_for("recursive"));
  EXPECT_THAT(outcome({.body = "OpBranch %again\n%again = OpLabel\nOpBranch %again"}), invalid_for("not structured"));
  EXPECT_THAT(outcome({.declarations = "%n = OpSpecConstantOp %uint UDiv %u1 %u0\n%A = OpTypeArray %uint %n"}),
              invalid_for("length is not a defined integer"));
}

TEST(ReaderRejection, MissingFeaturesAreUnsupportedByName) {
  EXPECT_THAT(outcome({.declarations = "%true = OpConstantTrue %bool",
                       .body = "%either = OpSelect %to_word %true %w0 %w1\nOpReturn"}),
              unsupported_for("variable pointers"));
  EXPECT_THAT(outcome({.header = "%amd = OpExtInstImport \"SPV_AMD_gcn_shader\"",
                       .body = "%time = OpExtInst %uint %amd TimeAMD\nOpReturn"}),
              unsupported_for("SPV_AMD_gcn_shader"));
  EXPECT_THAT(outcome({.declarations = "%wide = OpTypeVector %float 8", .body = "%x = OpUndef %wide\nOpReturn"}),
              unsupported_for("8 parts"));
}

TEST(ReaderRejection, LegalFormsThatAreLackingAreNotCalledInvalid) {
  EXPECT_THAT(outcome({.declarations = "%Mask = OpTypeVector %uint 4", .body = R"(
    %mask = OpCompositeConstruct %Mask %u1 %u0 %u0 %u0
    %sum = OpGroupNonUniformIAdd %uint %u3 PartitionedReduceNV %u4 %mask
    OpReturn)"}),
              unsupported_for("partitioned"));
  EXPECT_THAT(outcome({.declarations = "%long = OpTypeInt 64 0", .body = "%n = OpArrayLength %long %data 0\nOpReturn"}),
              unsupported_for("64-bit lengths"));
  EXPECT_THAT(outcome({.decorations = "OpDecorate %Matrices ArrayStride 16",
                       .declarations = R"(
    %Column = OpTypeVector %float 2
    %Matrix = OpTypeMatrix %Column 2
    %Matrices = OpTypeArray %Matrix %u2
    %Address = OpTypePointer PhysicalStorageBuffer %Matrices)",
                       .body = "%address = OpUndef %Address\n%all = OpLoad %Matrices %address Aligned 4\nOpReturn"}),
              unsupported_for("addresses of matrices"));
}

TEST(ReaderRejection, SpecialisedArraysMayNotOverlapAtAnyDepth) {
  const auto with_members = [](std::string_view members) {
    return outcome(module_of(fmt::format(R"(#version 450
      layout(constant_id = 0) const int n = 2;
      struct S {{ uint a[n * 2]; }};
      layout(binding = 0) buffer B {{ {} }};
      void main() {{ x = 2; }})",
                                         members)));
  };
  EXPECT_EQ(with_members("uint x; S s;"), "read");
  EXPECT_THAT(with_members("uint a[n * 2]; uint x;"), unsupported_for("overlaps the next member"));
  EXPECT_THAT(with_members("S s; uint x;"), unsupported_for("overlaps the next member"));
  EXPECT_THAT(with_members("uint x; S s[3];"), unsupported_for("overlaps the next element"));
}

TEST(ReaderRejection, WorkgroupBlocksMayNotOverlap) {
  const auto with_copy = [](std::string_view source) {
    return outcome({.decorations = "OpDecorate %Block Block\nOpMemberDecorate %Block 0 Offset 0",
                    .declarations = R"(
    %Block = OpTypeStruct %uint
    %to_Block = OpTypePointer Workgroup %Block
    %first = OpVariable %to_Block Workgroup
    %second = OpVariable %to_Block Workgroup)",
                    .body = fmt::format("OpCopyMemory %first {}\nOpReturn", source)});
  };
  EXPECT_EQ(with_copy("%first"), "read");
  EXPECT_THAT(with_copy("%second"), unsupported_for("overlap"));
}

TEST(ReaderRejection, UnsupportedDeclarationMattersOnlyWhenUsed) {
  Assembly assembly{.header = "OpCapability RayQueryKHR", .declarations = R"(
    %Query = OpTypeRayQueryKHR
    %to_Query = OpTypePointer Private %Query
    %query = OpVariable %to_Query Private)"};
  EXPECT_EQ(outcome(assembly), "read");
  assembly.body = "%more = OpRayQueryProceedKHR %bool %query\nOpReturn";
  EXPECT_THAT(outcome(assembly), unsupported_for("ray queries"));
}

// `pattern` once for each level, with {0} as the level and {1} as the next.
std::string levels(std::string_view pattern, uint32_t count) {
  std::string text;
  for (uint32_t level = 0; level < count; ++level) text += fmt::format(fmt::runtime(pattern), level, level + 1);
  return text;
}

TEST(ReaderLimits, DepthOfControlFlow) {
  const auto nested = [](uint32_t depth) {
    return outcome({.declarations = "%true = OpConstantTrue %bool",
                    .body = levels("OpSelectionMerge %m{1} None\nOpBranchConditional %true %a{1} %m{1}\n"
                                   "%m{1} = OpLabel\nOpBranch %m{0}\n%a{1} = OpLabel\n",
                                   depth) +
                            fmt::format("OpBranch %m{}\n%m0 = OpLabel\nOpReturn", depth)});
  };
  EXPECT_EQ(nested(limits::kControlFlowDepth), "read");
  EXPECT_THAT(nested(limits::kControlFlowDepth + 1), unsupported_for("control flow nests"));
  EXPECT_THAT(nested(5000), unsupported_for("control flow nests"));
}

TEST(ReaderLimits, DepthOfCalls) {
  const auto nested = [](uint32_t callees) {
    return outcome({.functions = "%f0 = OpFunction %void None %action\n%l0 = OpLabel\nOpReturn\nOpFunctionEnd\n" +
                                 levels("%f{1} = OpFunction %void None %action\n%l{1} = OpLabel\n"
                                        "%c{1} = OpFunctionCall %void %f{0}\nOpReturn\nOpFunctionEnd\n",
                                        callees - 1),
                    .body = fmt::format("%c = OpFunctionCall %void %f{}\nOpReturn", callees - 1)});
  };
  EXPECT_EQ(nested(limits::kCallDepth - 1), "read");
  EXPECT_THAT(nested(limits::kCallDepth), unsupported_for("calls nest"));
}

TEST(ReaderLimits, SizeOfTypes) {
  const auto with_value_of = [](std::string_view level, uint32_t count) {
    return outcome({.declarations = "%t0 = OpTypeStruct\n" + levels(level, count),
                    .body = fmt::format("%x = OpUndef %t{}\nOpReturn", count)});
  };
  EXPECT_THAT(with_value_of("%t{1} = OpTypeStruct %t{0}\n", 100), unsupported_for("types nest"));
  EXPECT_THAT(with_value_of("%t{1} = OpTypeStruct %t{0} %t{0}\n", 40), unsupported_for("members"));
  EXPECT_THAT(with_value_of("%t{1} = OpTypeArray %t{0} %u4\n", 20), unsupported_for("scalars"));
}

TEST(ReaderLimits, SizeOfWhatIsSpeltOut) {
  EXPECT_THAT(outcome({.declarations = "%n = OpConstant %uint 1000000\n%A = OpTypeArray %uint %n\n"
                                       "%zeros = OpConstantNull %A\n%to_A = OpTypePointer Function %A",
                       .body = levels("%v{0} = OpVariable %to_A Function %zeros\n", 3) + "OpReturn"}),
              unsupported_for("instructions and constant scalars"));
}

// Damage that keeps the framing, so that it reaches the code that reads operands.
Words damaged(Words words, std::mt19937& random) {
  std::vector<size_t> starts;
  for (size_t offset = 5; offset < words.size(); offset += words[offset] >> 16) starts.push_back(offset);
  for (uint32_t count = 1 + random() % 2; count > 0; --count) {
    const size_t start = starts[random() % starts.size()];
    const size_t length = words[start] >> 16;
    if (length == 1 || random() % 4 == 0) {
      words[start] = (words[start] & 0xffff0000) | (words[starts[random() % starts.size()]] & 0xffff);
    } else {
      uint32_t& operand = words[start + 1 + random() % (length - 1)];
      operand = random() % 2 == 0 ? random() % words[3] : operand + random() % 5 - 2;
    }
  }
  return words;
}

TEST(ReaderRejection, DamagedModulesGiveWellFormedIrOrARejection) {
  const Words original = module_of(R"(#version 450
    struct Light { vec3 colour; mat3 turn; float sizes[2]; };
    layout(binding = 0) uniform Lights { Light lights[2]; };
    layout(binding = 1) buffer Counts { uint counts[]; };
    layout(binding = 2) uniform sampler2D image;
    layout(binding = 3, r32ui) uniform uimage2D marks;
    layout(constant_id = 0) const int kTrips = 3;
    layout(location = 0) in vec3 normal;
    layout(location = 0) out vec4 colour;
    vec3 shade(Light light, sampler2D map, out float whole) {
      if (normal.x > 0 && modf(light.sizes[1], whole) < 0.5) return vec3(textureSize(map, 0), 1);
      return reflect(inverse(light.turn) * normal, dFdx(light.colour));
    }
    void main() {
      for (int i = 0; i < kTrips + 1; ++i) {
        switch (atomicAdd(counts[i], 1)) {
          case 0: if (counts.length() > i) continue;
          case 1: colour += textureOffset(image, normal.xy, ivec2(1)); break;
          default: if (imageAtomicMax(marks, ivec2(i), 2) == 0) discard;
        }
        colour.xyz += shade(lights[i & 1], image, colour.w);
      }
    })",
                                   Stage::kFragment);
  std::mt19937 random(1);
  constexpr int kCases = 2000;
  int read = 0;
  for (int index = 0; index < kCases; ++index) {
    const Words words = damaged(original, random);
    const alloc::Moment start;
    if (const Expected<ssa::ShaderPtr> shader = spirv::read(words)) {
      ++read;
      const std::optional<Finding> finding = check_structure(**shader);
      ASSERT_FALSE(finding) << finding->report("damaged");
    } else {
      ASSERT_THAT(shader.error().message, StartsWith("word "));
    }
    ASSERT_FALSE(check_nothing_left(start));
  }
  EXPECT_GT(read, kCases / 20);
  EXPECT_LT(read, kCases / 2);
}

}  // namespace
}  // namespace shakedown::test
