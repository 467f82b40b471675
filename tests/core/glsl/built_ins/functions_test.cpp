// The built-in functions that have a body: what they give, and which languages have them.

#include "core/glsl/built_ins/functions.h"

#include <fmt/core.h>

#include <set>
#include <sstream>

#include "core/alloc/header.h"
#include "core/tree/evaluate.h"
#include "oracles/folding.h"
#include "oracles/structure/structure.h"
#include "tests/support/trees.h"

namespace shakedown::glsl {
namespace {

// Whether a condition holds as a constant expression, under the folding oracle.
bool folds_to_true(std::string_view condition) {
  const std::string error = test::error_of(fmt::format("int a[({}) ? 1 : -1]; void main() {{}}", condition));
  EXPECT_THAT(error, testing::AnyOf("", testing::HasSubstr("size"))) << condition;
  return error.empty();
}

TEST(BuiltInFunctions, FoldToTheValuesOfTheSpecification) {
  ASSERT_FALSE(folds_to_true("abs(-2) == -2"));
  for (const std::string_view condition : {
           "mod(vec2(-1, 7), 4.0) == vec2(3)",
           "min(-1, 1) == -1 && min(0xffffffffu, 1u) == 1u && clamp(ivec2(-5, 5), -1, 2) == ivec2(-1, 2)",
           "mix(vec2(1), vec2(5), 0.25) == vec2(2) && mix(ivec2(1), ivec2(5), bvec2(true, false)) == ivec2(5, 1)",
           "step(1.0, vec3(0, 1, 2)) == vec3(0, 1, 1) && smoothstep(0.0, 2.0, vec2(1, 3)) == vec2(0.5, 1)",
           "roundEven(vec2(2.5, 3.5)) == vec2(2, 4) && ldexp(3.0, 2) == 12.0",
           "floatBitsToUint(ldexp(-0.5, -127)) == 0x80000000u && packUnorm4x8(vec4(0.9, 0, 0, 0)) == 230u",
           "abs(atan(1.0, -1.0) - radians(135.0)) < 1e-5",
           "floatBitsToInt(-2.0) == int(0xc0000000) && uint16BitsToFloat16(0x3c00us) == 1.0hf",
           "packUnorm4x8(vec4(1, 0, 0, 2)) == 0xff0000ffu && unpackHalf2x16(0xc0003c00u) == vec2(1, -2)",
           "packDouble2x32(uvec2(0, 0x40000000)) == 2.0 && unpackFloat2x16(0xc0003c00u) == f16vec2(1, -2)",
           "pack32(u8vec4(1, 2, 3, 4)) == 0x04030201u && unpack32(-2l) == ivec2(-2, -1)",
           "length(vec2(3, 4)) == 5.0 && distance(1.0, 4.0) == 3.0 && normalize(vec2(0, -4)) == vec2(0, -1)",
           "cross(vec3(1, 2, 3), vec3(4, 5, 6)) == vec3(-3, 6, -3)",
           "faceforward(2.0, 1.0, 1.0) == -2.0 && reflect(vec2(1, -1), vec2(0, 1)) == vec2(1)",
           "refract(vec2(0, -1), vec2(0, 1), 0.5) == vec2(0, -1) && refract(vec2(1, 0), vec2(0, 1), 2.0) == vec2(0)",
           "outerProduct(vec3(1, 2, 3), vec2(1, 10)) == mat2x3(1, 2, 3, 10, 20, 30)",
           "transpose(mat2x3(1, 2, 3, 4, 5, 6)) == mat3x2(1, 4, 2, 5, 3, 6)",
           "determinant(dmat4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0)) == 30.0",
           "inverse(mat3(1, 2, 3, 0, 1, 4, 5, 6, 0)) == mat3(-24, 18, 5, 20, -15, -4, -5, 4, 1)",
           "greaterThan(ivec3(-1, 0, 1), ivec3(0)) == bvec3(0, 0, 1) && any(notEqual(bvec2(true), bvec2(1, 0)))",
           "bitfieldExtract(0xf0, 4, 4) == -1 && bitfieldExtract(0xf0u, 4, 4) == 15u",
           "bitfieldExtract(0xf0s, 4s, 4s) == -1s && bitfieldInsert(0us, 7us, 14s, 2s) == 0xc000us",
           "bitCount(int8_t(-1)) == 8 && bitCount(-1l) == 64 && findMSB(-1s) == -1 && findMSB(0xffffus) == 15",
           "findLSB(i64vec4(0, 8, 1l << 40, -1)) == i64vec4(-1, 3, 40, 0)",
           "findMSB(i64vec4(0, -1, 1l << 40, -9)) == i64vec4(-1, -1, 40, 3) && findMSB(~0ul) == 63",
       }) {
    EXPECT_TRUE(folds_to_true(condition)) << condition;
  }
}

TEST(BuiltInFunctions, WriteTheirOutParameters) {
  const tree::ShaderPtr shader = test::compile_tree(R"(void main() {
    uint x = w[0];
    w[0] = uaddCarry(x, 3u, w[1]);
    w[2] = usubBorrow(1u, x, w[3]);
    int high, low, exponent;
    imulExtended(int(x), 5, high, low);
    w[4] = high;
    umulExtended(x, 5u, w[5], w[6]);
    w[7] = uint(8.0 * frexp(12.0, exponent)) + 16 * exponent;
    float whole;
    w[8] = uint(-4.0 * modf(-2.25, whole) - 16.0 * whole);
  })");
  EXPECT_THAT(test::words_after(shader, {0xfffffffe, 0, 0, 0, 0, 0, 0, 0, 0}),
              testing::StartsWith("00000001 00000001 00000003 00000001 ffffffff 00000004 fffffff6 00000046 00000021"));
}

TEST(BuiltInFunctions, AreFrozenAndSharedByShaders) {
  const auto callee_of = [](std::string_view text) {
    return &test::all<tree::Call>(test::compile_tree(text)).at(0)->callee();
  };
  const tree::Function* first = callee_of("void main() { w[0] = max(w[0], w[1]); }");
  EXPECT_EQ(alloc::header_of(first).state, alloc::State::kFrozen);
  EXPECT_EQ(callee_of("void main() { w[2] = max(1u, w[3]); }"), first);
  EXPECT_NE(callee_of("void main() { w[2] = max(1, int(w[3])); }"), first);
}

struct Offer {
  std::string_view code;
  std::string_view lacking;  // What follows "#version ".
  std::string_view having;
  Stage stage = Stage::kVertex;
};

TEST(BuiltInFunctions, ComeWithTheirVersionOrExtension) {
  for (const auto& [code, lacking, having, stage] : std::initializer_list<Offer>{
           {"transpose(mat2(1))", "110", "120"},
           {"int n = abs(1)", "120", "130"},
           {"trunc(1.5)", "100", "300 es"},
           {"determinant(mat2(1))", "140", "150"},
           {"floatBitsToInt(1.0)", "150", "150\n#extension GL_ARB_shader_bit_encoding : enable"},
           {"float f = fma(1.0, 1.0, 1.0)", "150\n#extension GL_ARB_gpu_shader_fp64 : enable", "400"},
           {"fma(1.0, 1.0, 1.0)", "150", "150\n#extension GL_ARB_gpu_shader_fp64 : enable"},
           {"fma(1.0, 1.0, 1.0)", "310 es", "320 es"},
           {"packHalf2x16(vec2(1))", "410", "420"},
           {"int n = mix(1, 2, true)", "440", "450"},
           {"noise2(1.0)", "100", "110"},
           {"const float f = sin(1.0)", "110", "120"},
           {"dFdx(1.0)", "100", "100\n#extension GL_OES_standard_derivatives : enable", Stage::kFragment},
           {"dFdxFine(1.0)", "440", "450", Stage::kFragment},
           {"anyInvocation(true)", "450", "460"},
       }) {
    const auto error_in = [&](std::string_view version) {
      return test::error_of(fmt::format("#version {}\nvoid main() {{ {}; }}", version, code), stage);
    };
    EXPECT_NE(error_in(lacking), "") << code;
    EXPECT_EQ(error_in(having), "") << code;
  }
}

TEST(BuiltInFunctions, RefuseOtherShapes) {
  for (const std::string_view code : {"min(1.0, vec2(1))", "dot(vec2(1), vec3(1))", "lessThan(1, 2)", "any(true)",
                                      "inverse(mat2x3(1))", "outerProduct(1.0, 1.0)", "sin(1.0lf)", "abs(int[](1))"}) {
    EXPECT_NE(test::error_of(fmt::format("void main() {{ {}; }}", code)), "") << code;
  }
}

constexpr const char* kNamesWithBodies =
    "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt "
    "inversesqrt abs sign floor ceil trunc round roundEven fract mod modf min max clamp mix step smoothstep isnan "
    "isinf fma frexp ldexp floatBitsToInt floatBitsToUint doubleBitsToInt64 doubleBitsToUint64 float16BitsToInt16 "
    "float16BitsToUint16 halfBitsToInt16 halfBitsToUint16 intBitsToFloat uintBitsToFloat int64BitsToDouble "
    "uint64BitsToDouble int16BitsToFloat16 uint16BitsToFloat16 int16BitsToHalf uint16BitsToHalf packUnorm2x16 "
    "packSnorm2x16 packHalf2x16 packUnorm4x8 packSnorm4x8 unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16 "
    "unpackUnorm4x8 unpackSnorm4x8 packDouble2x32 packFloat2x16 unpackDouble2x32 unpackFloat2x16 packInt2x32 "
    "packUint2x32 packInt4x16 packUint4x16 packInt2x16 packUint2x16 pack64 pack32 pack16 unpackInt2x32 "
    "unpackUint2x32 unpackInt4x16 unpackUint4x16 unpackInt2x16 unpackUint2x16 unpack32 unpack16 unpack8 length "
    "distance dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose determinant "
    "inverse lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not uaddCarry usubBorrow "
    "umulExtended imulExtended bitfieldExtract bitfieldInsert bitfieldReverse bitCount findLSB findMSB noise1 "
    "noise2 noise3 noise4";

// Every list of up to four shapes in which no more than two differ.
std::set<std::vector<const Type*>> lists_of_shapes() {
  std::vector<const Type*> shapes = {&float_type()};
  for (const unsigned rows : {2, 3, 4}) {
    shapes.push_back(&float_type(rows));
    for (const unsigned columns : {2, 3, 4}) shapes.push_back(&matrix_type(float_type(rows), columns));
  }
  std::set<std::vector<const Type*>> lists;
  for (const Type* a : shapes) {
    for (const Type* b : shapes) lists.insert({{a}, {a, b}, {a, a, b}, {a, b, b}, {a, a, b, b}});
  }
  return lists;
}

TEST(BuiltInFunctions, EveryBodyIsWellFormedAndFoldsAsItRuns) {
  Language language = {.version = 460};
  language.extensions.set();
  const tree::ShaderPtr shader = tree::make_shader(Stage::kVertex);
  tree::Builder builder(shader->entry_point());
  FoldingOracle oracle;
  const std::set<std::vector<const Type*>> lists = lists_of_shapes();
  std::istringstream names(kNamesWithBodies);
  for (std::string name; names >> name;) {
    std::set<std::vector<const Type*>> signatures;
    for (const std::vector<const Type*>& shapes : lists) {
      for (const BuiltInFunction& overload : find_built_in_functions(name, language, shapes, shader->types())) {
        std::vector<const Type*> signature;
        std::vector<tree::Expression*> arguments;
        for (const BuiltInParameter& parameter : overload.parameters) {
          signature.push_back(parameter.type);
          arguments.push_back(&builder.number(*parameter.type, 1 + static_cast<double>(arguments.size())));
        }
        EXPECT_TRUE(signatures.insert(signature).second) << name << " has an overload twice";
        overload.emit({builder, {}, arguments});
        const tree::Call& call = arguments[0]->parent()->to<tree::Call>();
        EXPECT_EQ(&call.type(), overload.result) << name;
        std::optional<Finding> finding = check_structure(call.callee());
        EXPECT_TRUE(!overload.folds || evaluate(*shader, call) != nullptr) << name;
        if (!finding) finding = oracle.take_finding();
        ASSERT_FALSE(finding) << finding->report(name);
      }
    }
    EXPECT_FALSE(signatures.empty()) << name;
  }
  EXPECT_GT(oracle.compared(), 0U);
}

}  // namespace
}  // namespace shakedown::glsl
