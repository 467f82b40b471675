// Shaders shrink under predicates that know nothing of findings.

#include "harness/reduce/shader.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <utility>

#include "harness/check_file.h"
#include "harness/load/word_bytes.h"
#include "harness/reduce/spirv_module.h"
#include "harness/reduce/spirv_tools.h"
#include "tests/support/trees.h"

namespace shakedown::reduce {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kBusyShader = R"(#version 450
#extension GL_ARB_gpu_shader5 : enable
#define TWICE(x) ((x) + (x))
layout(local_size_x = 1) in;
struct Pair { ivec2 both[2]; float unused; };
layout(std430, binding = 0) coherent buffer Data { float weight; int w[4]; int result; };

int count(Pair pair, int spare) {  // A comment.
  int total = spare;
  for (int i = 0; i < 3; ++i) {
    if (w[i] == 7) continue;
    switch (w[i] & 1) {
      case 0: total += bitCount(TWICE(pair.both[1].y)); break;
      default: total -= 2;
    }
  }
  return total;
}

void main() {
  Pair pair = Pair(ivec2[2](ivec2(1, 2), ivec2(w[0], w[1])), weight);
  weight = weight > 1.0 ? weight * 2.0 : 0.5;
  if (w[3] > 0) result = count(pair, w[2]); else result = 5;
}
)";

bool is_legal_glsl(std::string_view text) {
  return check_file("a.comp", text, {.roads = Roads::kOwn}, {.passes = PassList(), .validate_output = false}).verdict <=
         Verdict::kInconclusive;
}

// The first candidate is the tidy form.
std::string tidy_form_of(std::string_view text, const LoadOptions& load = {}) {
  bool is_first = true;
  const auto takes_first = [&](std::string_view) { return std::exchange(is_first, false); };
  return reduce_shader("a.comp", std::string(text), takes_first,
                       {.load = load, .should_stop = [&] { return !is_first; }});
}

std::string keeping_glsl(std::string_view text, std::string_view wanted) {
  return reduce_shader("a.comp", std::string(text), [&](std::string_view candidate) {
    return candidate.contains(wanted) && is_legal_glsl(candidate);
  });
}

TEST(ReduceGlsl, PrintsOneStatementALineAndOnlyTheBracketsThatMatter) {
  EXPECT_EQ(tidy_form_of("\xef\xbb\xbf#version 450\r\nvoid main(){int a=((1+2))*(3*4)-(-(-5)),b[2];"
                         "if(a>0){if(a>1)a++;}else{a=(a,2);}do{;}while((a=0)>1);}"),
            R"(#version 450
void main() {
  int a = (1 + 2) * (3 * 4) - -(-5), b[2];
  if (a > 0) {
    if (a > 1) a++;
  } else a = (a, 2);
  do {} while ((a = 0) > 1);
}
)");
}

TEST(ReduceGlsl, ExpandsMacrosAndIncludes) {
  const LoadOptions load = {.macros = {"N=3"}, .included = {{{"", "f.h", true, "f.h", "int f() { return N; }\n"}}}};
  EXPECT_EQ(tidy_form_of("#version 450\n#include \"f.h\"\n#if 0\n#extension GL_ARB_gpu_shader_int64 : require\n#endif\n"
                         "void main() { f(); }\n",
                         load),
            "#version 450\nint f() {\n  return 3;\n}\nvoid main() {\n  f();\n}\n");
}

TEST(ReduceGlsl, LeavesOnlyWhatThePredicateNeeds) {
  EXPECT_EQ(keeping_glsl(kBusyShader, "bitCount"), "#version 450\nvoid main() {\n  bitCount(0);\n}\n");
}

TEST(ReduceGlsl, InlinesFunctionsAndVariablesAndTakesTypesApart) {
  // Whatever else goes, a value must flow from `source` to `sink`.
  constexpr std::string_view kFlow = R"(#version 450
layout(std430, binding = 0) buffer Data { int source; int sink; };
struct Box { float spare; ivec3 items[2]; };
void put(Box box, bool spare) {
  int item = box.items[1].z;
  sink = item;
}
void main() {
  Box box;
  box.items[1].z = source;
  put(box, true);
}
)";
  const auto flows = [](std::string_view text) {
    if (!text.contains("{ int source; int sink; }") || !is_legal_glsl(text)) return false;
    return test::words_after(test::compile_tree(text), {0x1234, 0}) == "00001234 00001234";
  };
  EXPECT_THAT(reduce_shader("a.comp", std::string(kFlow), flows), HasSubstr("void main() {\n  sink = source;\n}\n"));
}

TEST(ReduceGlsl, KeepsTheTextWhenTheBugIsInAMacro) {
  const std::string reduced = keeping_glsl(kBusyShader, "#define TWICE");
  EXPECT_THAT(reduced, AllOf(HasSubstr("#define TWICE"), Not(HasSubstr("bitCount")), Not(HasSubstr("Pair"))));
}

TEST(ReduceText, ShrinksWhatDoesNotParseByLinesAndTokens) {
  const auto has_both = [](std::string_view text) { return text.contains("@") && text.contains("café"); };
  EXPECT_EQ(reduce_shader("a.frag", "void main() {\n  int a = (1 @ 2);\n  f(a, café);", has_both), "@ café");
}

TEST(ReduceShader, AsksNothingTwiceAndStopsWhenTold) {
  std::set<std::string> asked;
  const auto holds = [&](std::string_view text) {
    EXPECT_TRUE(asked.emplace(text).second) << text;
    return text.contains("bitCount");
  };
  const std::string reduced =
      reduce_shader("a.comp", std::string(kBusyShader), holds, {.should_stop = [&] { return asked.size() == 10; }});
  EXPECT_EQ(asked.size(), 10U);
  EXPECT_THAT(reduced, HasSubstr("bitCount"));
  EXPECT_LT(reduced.size(), kBusyShader.size());
}

TEST(ReduceSpirv, OffersOnlyValidModulesAndLeavesLittle) {
  const auto holds = [](std::string_view bytes) {
    EXPECT_EQ(validation_error(words_of(bytes)), std::nullopt);
    const std::vector<Instruction> code = Module::parse(bytes)->code;
    const auto count = [&](spv::Op opcode) { return std::ranges::count(code, opcode, &Instruction::opcode); };
    return count(spv::Op::OpBitCount) > 0 && count(spv::Op::OpFunction) == count(spv::Op::OpFunctionCall) + 1;
  };
  const std::string reduced = reduce_shader("a.spv", bytes_of(load("a.comp", kBusyShader).value()), holds);
  const std::string text = disassemble(words_of(reduced));
  EXPECT_THAT(text, HasSubstr("OpBitCount"));
  EXPECT_LE(size_of("a.spv", reduced).count, 14U) << text;
}

TEST(ReduceSpirv, RemovesMembersAndKeepsTheOffsetsOfTheRest) {
  const Words words = load("a.comp",
                           "#version 450\nlayout(binding = 0) buffer Data { float a; ivec2 b; int c; uint d; };\n"
                           "void main() { c = 1; }\n")
                          .value();
  const auto holds = [](std::string_view bytes) { return disassemble(words_of(bytes)).contains("OpStore"); };
  const std::string text = disassemble(words_of(reduce_shader("a.spv", bytes_of(words), holds)));
  EXPECT_THAT(text, AllOf(HasSubstr(" 0 Offset 16"), Not(HasSubstr(" 1 Offset")), Not(HasSubstr("OpTypeFloat"))));
}

TEST(ReduceSpirv, DropsAnOperationThatOnlyChangesSignedness) {
  std::string text = disassemble(load("a.comp",
                                      "#version 450\nlayout(binding = 0) buffer Data { int a; uint b; };\n"
                                      "void main() { b = uint(a); }\n")
                                     .value());
  text.replace(text.find("OpBitcast"), 9, "OpSNegate");
  const auto holds = [](std::string_view bytes) {
    const Module module = Module::parse(bytes).value();
    const auto store = std::ranges::find(module.code, spv::Op::OpStore, &Instruction::opcode);
    if (store == module.code.end()) return false;
    const Instruction value = module.definition(store->word(1));
    const Instruction source = module.definition(value.word(0));
    return source.is(spv::Op::OpLoad) && source.type != value.type;
  };
  const std::string reduced = reduce_shader("a.spv", bytes_of(load("a.spvasm", text).value()), holds);
  EXPECT_THAT(disassemble(words_of(reduced)), AllOf(HasSubstr("OpBitcast"), Not(HasSubstr("OpSNegate"))));
}

TEST(ReduceSpirv, ShrinksABrokenModuleByWords) {
  Words words = load("a.comp", kBusyShader).value();
  words[words.size() / 2] = 0xdeadbeef;
  const auto holds = [](std::string_view bytes) { return bytes.contains("\xef\xbe\xad\xde"); };
  EXPECT_EQ(reduce_shader("a.spv", bytes_of(words) + "x", holds), "\xef\xbe\xad\xde");
}

TEST(ReduceSpirv, TheToolsReducerMakesProgressByItself) {
  const Words words = load("a.comp", kBusyShader).value();
  size_t smallest = words.size();
  run_tools_reducer(words, 20, [&](std::span<const uint32_t> variant) {
    smallest = std::min(smallest, variant.size());
    return true;
  });
  EXPECT_LT(smallest, words.size());
}

}  // namespace
}  // namespace shakedown::reduce
