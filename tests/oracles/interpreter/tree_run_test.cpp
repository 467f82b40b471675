// The tree IR: shader text in, what it writes out.

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <string>

#include "core/tree/builder.h"
#include "oracles/interpreter/interface.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/interpreter/show.h"
#include "tests/support/trees.h"

namespace shakedown::interpreter {
namespace {

std::string tree_words(std::string_view text, std::vector<uint32_t> buffer) {
  return test::words_after(test::compile_tree(text), std::move(buffer));
}

const tree::Variable& global_named(const tree::Shader& shader, std::string_view name) {
  return *std::ranges::find(shader.globals(), name, [](const tree::Variable& global) { return global.name.view(); });
}

TEST(TreeRun, FollowsBreaksContinuesAndReturns) {
  EXPECT_EQ(tree_words(R"(
    uint first_factor(uint n) { for (uint i = 2;; ++i) if (n % i == 0) return i; }
    void main() {
      uint odd[4], count = 0;
      for (uint i = 0; i < 100; ++i) {
        if (i % 2 == 0) continue;
        if (count == w[0]) break;
        odd[count++] = i;
      }
      do { ++w[1]; continue; } while (w[1] < 4);
      w[2] = odd[w[0] - 1]; w[3] = first_factor(35);
    })",
                       {3, 0, 0, 0}),
            "00000003 00000004 00000005 00000005");
}

TEST(TreeRun, CopiesArgumentsInAndOutAndStartsEachCallAfresh) {
  EXPECT_EQ(tree_words(R"(
    void change(uint a, inout uint b, out uint c, out uint unset) { a += 1; b += a; c = a; }
    uint stale(bool set) { uint v; if (set) v = 9; return v; }
    uint no_result(bool gives) { if (gives) return 1; }
    void main() {
      change(w[0], w[1], w[2], w[3]);
      w[4] = stale(true); w[5] = stale(false); w[6] = no_result(false); w[7] = min(min(w[0], 9), min(8, w[1]));
    })",
                       {1, 1, 1, 1, 1, 1, 1, 7}),
            "00000001 00000003 00000002 ? 00000009 ? ? 00000001");
}

TEST(TreeRun, SelectsFromPlacesAndFromValues) {
  EXPECT_EQ(tree_words(R"(
    struct S { uint a; uvec2 b[2]; };
    const S kTable[2] = {S(1, uvec2[](uvec2(2, 3), uvec2(4, 5))), S(6, uvec2[](uvec2(7, 8), uvec2(9, 10)))};
    void main() {
      uint one = w[0];
      uvec4 v = uvec4(1, 2, 3, 4);
      v.wzy.zx = v.xy;
      w[0] = v.x * 0x1000 + v.y * 0x100 + v.z * 0x10 + v.w;
      w[1] = kTable[one].b[one].yx[one];
      w[2] = S(one, kTable[0].b).b[one].y;
      w[3] = (v + 1).zwx[one];
    })",
                       {1, 0, 0, 0}),
            "00001132 00000009 00000005 00000003");
}

TEST(TreeRun, ConstructsMultipliesAndCompares) {
  EXPECT_EQ(tree_words(R"(void main() {
    float two = w[0];
    mat3x2 m = mat3x2(1, two, vec2(3, 4), ivec3(5, 6, 7));
    w[0] = uint((m * vec3(1, 10, 100)).y);
    w[1] = uint((vec2(1, 10) * m).z);
    w[2] = uint((m * mat3(two))[2].x);
    w[3] = uint(mat3(m)[2] == vec3(5, 6, 1)) + uint(m - m * two != -m) * 2;
    w[4] = uint(int8_t(-two)) + uint(bool(two));
  })",
                       {2, 0, 0, 0, 0}),
            "00000282 00000041 0000000a 00000001 ffffffff");
}

TEST(TreeRun, SaysWhyItIsNotDefined) {
  using testing::HasSubstr;
  EXPECT_THAT(tree_words("void main() { w[0] = 7 / w[0]; }", {0}), HasSubstr("udiv is undefined for 7"));
  EXPECT_THAT(tree_words("void main() { bool b; if (b) w[0] = 1; }", {0}), HasSubstr("undefined, at the if on `@b`"));
  EXPECT_THAT(tree_words("void main() { w[2] = 1; }", {0, 0}), HasSubstr("index 2 is out of range"));
  EXPECT_THAT(tree_words("void main() { w[0] = uvec2(w[0])[w[0]]; }", {2}), HasSubstr("index 2 is out of range"));
  EXPECT_THAT(tree_words("void main() { if (sin(float(w[0])) > 0) w[0] = 1; }", {0}), HasSubstr("inexact"));
}

TEST(TreeRun, AnOffsetMustBeAlignedAndInsideTheBuffer) {
  const auto read_at = [](uint32_t offset) {
    const tree::ShaderPtr shader = test::compile_tree("void main() { w[0] = 0; }");
    tree::Builder b(shader->entry_point());
    tree::Assign& assign = *test::all<tree::Assign>(shader).back();
    tree::Expression& block = b.reference(*variable_of(assign.target()));
    assign.value().replace_with(b.buffer_access(uint_type(), block, b.integer(uint_type(), offset)));
    return test::words_after(shader, {1, 2});
  };
  EXPECT_EQ(read_at(4), "00000002 00000002");
  EXPECT_THAT(read_at(2), testing::HasSubstr("not aligned"));
  EXPECT_THAT(read_at(8), testing::HasSubstr("past the end"));
}

TEST(TreeRun, CountersAreWordsOfABuffer) {
  const tree::ShaderPtr shader = test::compile_tree(R"(#version 430
    layout(binding = 1, offset = 8) uniform atomic_uint hits[2];
    layout(binding = 0) buffer Data { uint step; };
    void count(atomic_uint counter) { atomicCounterIncrement(counter); }
    void main() { uint old = atomicCounter(hits[1]); count(hits[1]); step = atomicCounter(hits[1]) - old; }
    layout(local_size_x = 1) in;)");
  EXPECT_THAT(show_run(*shader, {}).text,
              testing::AllOf(testing::HasSubstr("hits[1] = "), testing::HasSubstr("step = 1 ")));
  EXPECT_EQ(scalars_of(global_named(*shader, "hits")).at(1).places.at(0).offset, 12);
}

TEST(Interface, ListsEachPartWithItsLayout) {
  const tree::ShaderPtr shader = test::compile_tree(R"(
    struct S { bvec2 on; mat2x3 m[2]; };
    layout(binding = 1, std140, row_major) uniform Block { float f; S s[2]; } block;
    void main() { w[0] = uint(block.f); })");
  const std::vector<InterfacePart> parts = scalars_of(global_named(*shader, "block"));
  ASSERT_EQ(parts.size(), 7);
  EXPECT_EQ(parts[1].scalar, ValueType::integer(32));
  const InterfacePart& last = parts.back();
  EXPECT_EQ(last.name, "block.s[1].m[1]");
  EXPECT_EQ(last.array_length, 2);
  EXPECT_EQ(last.array_stride, 48);
  EXPECT_EQ(last.matrix_stride, 16);
  EXPECT_TRUE(last.row_major);
  std::vector<uint64_t> offsets(last.places.size());
  std::ranges::transform(last.places, offsets.begin(), &Place::offset);
  EXPECT_THAT(offsets, testing::ElementsAre(192, 208, 224, 196, 212, 228));
}

class TwoFloats : public GivenInputs {
 public:
  std::optional<Scalar> at(const Place& place, ValueType /*type*/) const override {
    return Scalar::exact(std::bit_cast<uint32_t>(place.offset == 0 ? 0.1F : 0.2F));
  }
  std::optional<uint64_t> buffer_size(const Place& /*place*/) const override { return 22; }
};

TEST(GivenInputs, ServeBothIRsAndNominalBoundsDecideEveryBranch) {
  constexpr std::string_view kText = R"(#version 450
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Data { float a, b; int rest[]; };
    void main() { if (a + a + a == a + b) rest[0] = rest.length(); })";
  const tree::ShaderPtr tree = test::compile_tree(kText);
  const ssa::ShaderPtr ssa = test::compile(kText);
  const TwoFloats given;
  const Inputs inputs({.given = &given}, 0, 0);
  for (const ShaderView shader : {ShaderView(*tree), ShaderView(*ssa)}) {
    interpreter::Run run;
    Interpreter().run(shader, inputs, {1000}, run);
    EXPECT_EQ(run.status, Status::kUndecided);
    Interpreter().run(shader, inputs, {1000, Bounds::kNominal}, run);
    ASSERT_TRUE(run.is_defined()) << run.why;
    EXPECT_EQ(run.memory.load(inputs, {.space = Space::kBuffer, .offset = 8}, ValueType::integer(32)).bits, 3);
  }
}

}  // namespace
}  // namespace shakedown::interpreter
