// Records of shaders: what they depend on, and how they are stored.

#include "harness/lifetimes/record_files.h"

#include <fmt/core.h>

#include "core/support/faults.h"
#include "harness/lifetimes/read.h"
#include "harness/lifetimes/show.h"
#include "harness/lifetimes/write.h"
#include "tests/harness/lifetimes/recording.h"

namespace shakedown::lifetimes {
namespace {

using test::record_of;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kUsesBuiltIns = R"(#version 450
layout(std430, binding = 0) buffer Data { float w[]; };
void main() {
  float sum = 0.0;
  for (int i = 0; i < 3; ++i) sum += smoothstep(0.0, 2.0, w[i]);
  w[0] = sum;
}
)";

constexpr std::string_view kIncluder = R"(#version 450
#extension GL_GOOGLE_include_directive : require
#include "lib/a.h"
void main() { gl_Position = vec4(f()); }
)";

std::vector<std::string> outcomes_of(const Record& record) {
  std::vector<std::string> outcomes;
  for (const InputEntry& input : record.inputs) outcomes.push_back(input.name + " " + input.outcome);
  return outcomes;
}

class RecordingFiles : public testing::Test {
 protected:
  test::ShaderFolder folder_;
};

TEST_F(RecordingFiles, DependsOnNoPathOrderLineEndingOrJobs) {
  const auto place = [&](std::string_view where, std::string_view header) {
    folder_.add(fmt::format("{}/lib/a.h", where), "#include \"b.h\"\n");
    folder_.add(fmt::format("{}/lib/b.h", where), header);
    return std::vector{folder_.add(fmt::format("{}/a.comp", where), kUsesBuiltIns),
                       folder_.add(fmt::format("{}/b.vert", where), kIncluder)};
  };
  const Record here = record_of(place("x", "float f() {\nreturn 1.0; }\n"));
  ASSERT_THAT(outcomes_of(here), testing::ElementsAre("a.comp complete", "b.vert complete"));
  const auto there = place("a longer é path",
                           "\xef\xbb\xbf"
                           "float f() {\r\nreturn 1.0; }");
  EXPECT_EQ(write_record(record_of({there[1], there[0]}, {}, 2)), write_record(here));
  EXPECT_NE(record_of(place("y", "float f() {\nreturn 2.0; }\n")).inputs[1].digest, here.inputs[1].digest);
}

TEST_F(RecordingFiles, IsTheSameForTheShaderThatFirstNeedsABuiltIn) {
  const Input input = identify("a.comp", kUsesBuiltIns).value();
  const std::string first = write_record(record_input(input, {}).record);
  EXPECT_EQ(write_record(record_input(input, {}).record), first);
}

TEST_F(RecordingFiles, SparesGlslangWhatCheckDoes) {
  const auto entry_of = [](std::string_view code) {
    const std::string text = fmt::format("#version 450\nlayout(binding = 0) buffer Data {{ uint w[]; }};\n{}\n", code);
    return record_input(identify("a.comp", text).value(), {}).record.inputs.at(0);
  };
  EXPECT_EQ(entry_of("void main() { uint a[1 << 21]; }").outcome, kUnsupported);
  EXPECT_EQ(entry_of("uint a[2], b[2]; void main() { w[0] = uint(a == b); }").detail, "own road and glslang's road");
  EXPECT_EQ(entry_of("uint a[20000], b[20000]; void main() { w[0] = uint(a == b); }").detail, "own road");
}

TEST_F(RecordingFiles, NotesEachInputThatFailsAndGoesOn) {
  const PlantedFault fault(Fault::kRedeclaredBuiltInFreed);
  const std::vector paths = {
      folder_.add("a.frag",
                  "#version 450\nlayout(depth_any) out float gl_FragDepth;\nvoid main() { gl_FragDepth = 0.5; }"),
      folder_.add("b.frag", "void main() { nonsense }"),
      folder_.add("c.rgen", "void main() {}"),
      folder_.add("d.spv", "junk"),
      folder_.add("e.shader_test",
                  "[require]\nGLSL >= 1.10\n[vertex shader]\nvoid main() { gl_Position = gl_Vertex; }\n"),
  };
  std::string messages;
  const auto on_recorded = [&](const auto&, const auto&, std::string_view message) { messages += message; };
  const Record record = record_files(paths, {}, {}, on_recorded).value();
  EXPECT_THAT(outcomes_of(record), testing::ElementsAre("a.frag crashed", "b.frag invalid", "c.rgen unsupported",
                                                        "d.spv invalid", "e.shader_test complete"));
  EXPECT_EQ(record.inputs[0].detail, "in front_end");
  EXPECT_GT(record.inputs[0].peak, 0) << "what came before the crash is kept";
  EXPECT_THAT(messages, HasSubstr(paths[1] + ":1:"));
}

TEST_F(RecordingFiles, IsReadBackAsItWasWritten) {
  const PlantedFault fault(Fault::kPhiSourceOnShader);
  const Record record =
      record_of({folder_.add("\"é\"\t.comp", kUsesBuiltIns)}, {.passes = parse_pass_list("lower_vars_to_ssa").value()});
  EXPECT_EQ(read_record(write_record(record)), record);
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : write_record(record)) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  EXPECT_EQ(read_record(saved), record);
}

TEST(StoredRecord, OfFormat1Opens) {
  const Record record = read_record(R"({"format": 1, "kind": "lifetimes", "settings": [], "later": true,
    "inputs": [{"name": "a", "digest": "1", "outcome": "complete", "peak": 8}],
    "steps": [{"step": "s", "runs": 1, "peak": 8, "live": 8, "garbage": 0, "left": 0}],
    "sites": [{"function": "f", "type": "T", "owners": [{"owner": "U", "blocks": 1, "bytes": 8}],
               "lives": [{"born": "s", "freed": "t", "blocks": 1, "bytes": 8, "steps": 3}]}]})")
                            .value();
  EXPECT_EQ(record.sites.at({"f", "T"}).total(), (Amount{1, 8, 3}));
  EXPECT_THAT(show_as_text(record), testing::ContainsRegex("8 B +1 +0 B +T from f +U +s +- +t\n"));
  EXPECT_THAT(show_as_html(record, "a"), HasSubstr("T <small>from f"));
}

TEST(StoredRecord, ThatCannotBeUsedSaysWhy) {
  Record record;
  record.inputs.push_back({"é\x01\xff.comp", "12"});
  const std::string text = write_record(record);
  ASSERT_TRUE(read_record(text));
  for (size_t size = 1; size + 1 < text.size(); ++size) {
    EXPECT_THAT(read_record(text.substr(0, size)).error(), HasSubstr("cut short")) << size;
  }
  EXPECT_THAT(read_record("").error(), HasSubstr("empty"));
  EXPECT_THAT(read_record("#version 450\n").error(), HasSubstr("not a record"));
  EXPECT_THAT(read_record(R"({"format": 1, "cases": 3})").error(), HasSubstr("not a record"));
  EXPECT_THAT(read_record(std::string(50'000, '[') + std::string(50'000, ']')).error(), HasSubstr("not a record"));
  EXPECT_THAT(read_record(R"({"format": 2, "kind": "lifetimes"})").error(), HasSubstr("newer shakedown"));
  EXPECT_THAT(read_record("{\"kind\": \"lifetimes\",\n<<<<<<< ours\n}").error(), HasSubstr("damaged at line 2"));
  EXPECT_THAT(read_record(R"({"format": 1, "kind": "lifetimes", "settings": [{"name": 3, "value": ""}]})").error(),
              HasSubstr("settings[0].name is not a string"));
}

TEST(Page, KeepsNamesAsTextAndNeedsNoNetwork) {
  const std::string name = "\"><img src=x>";
  Record record = {{{name, name}}, {{name, name, name, name}}, {{name, 1, 9, 4, 4, 4}}, {}, {name, {{name, 4, 4}}}};
  record.sites[{name, name}] = {
      {{std::string(kNoOwner), {1, 8}}, {name, {1, 8}}}, {{{name, name, name}, {1, 8}}}, {{{name, name}, {1, 8}}}};
  const std::string page = show_as_html(record, name);
  EXPECT_THAT(page, HasSubstr("&#60;img"));
  EXPECT_THAT(page, Not(HasSubstr("<img")));
  EXPECT_THAT(page, Not(HasSubstr("http")));
  EXPECT_THAT(show_as_html({}, "empty"), HasSubstr("0 inputs"));
}

}  // namespace
}  // namespace shakedown::lifetimes
