#include <array>

#include "fuzzers/random.h"
#include "fuzzers/shaders.h"

namespace shakedown::fuzz {
namespace {

constexpr std::string_view kSharedDeclarations = R"(
uniform vec4 tint = vec4(0.5);
uniform struct { mat2 turn; int count[2]; } loose;
layout(std140) uniform Block { dvec2 wide; layout(row_major) mat2x3 rows; } blocks[2];
layout(std430, binding = 0) buffer Data { int first; float rest[]; };
layout(binding = 0) uniform atomic_uint counter;
)";

constexpr auto kVertexSections = std::to_array<std::string_view>({
    "",
    "[vertex shader passthrough]\n",
    "[vertex shader]\nin vec4 piglit_vertex;\nout vec2 at;\nflat out int side;\n"
    "void main() { gl_Position = piglit_vertex; at = piglit_vertex.xy; side = gl_VertexID; "
    "gl_ClipDistance[0] = at.x; }\n",
});

constexpr auto kCommands = std::to_array<std::string_view>({
    "clear color 0.0 0.5 0.0 1.0\nclear",
    "ortho",
    "draw rect -1 -1 2 2",
    "draw rect ortho 1 2 3 4",
    "compute 2 1 1",
    "uniform vec4 tint 0.0 1.0 0x3f000000 1.0",
    "uniform mat2 loose.turn 1 2 3 4",
    "uniform int loose.count[1] 3",
    "ubo array index 1\nuniform dvec2 Block.wide 1.5 -2.0",
    "ssbo 0 16\nssbo 0 subdata float 4 0.25",
    "atomic counters 2",
    "probe rgba 1 2 0.5 0.5 0.5 0.5",
    "probe all rgb 0.5 0.5 0.5",
    "probe rect rgba (0, 0, 2, 2) (0.5, 0.5, 0.5, 0.5)",
    "relative probe rgb (0.5, 0.5) (0.5, 0.5, 0.5)",
    "relative probe rect rgb (0.0, 0.0, 0.5, 0.5) (0.5, 0.5, 0.5)",
    "probe ssbo int 0 0 == 0",
    "probe atomic counter 0 == 0",
    "link success",
    "active uniform Block.rows GL_UNIFORM_MATRIX_STRIDE 16",
});

}  // namespace

std::string generate_script(uint64_t seed) {
  Random random(seed);
  std::string text = "[require]\nGLSL >= 4.50\nSIZE 8 8\n";
  if (random.percent(30)) {
    text.append("[compute shader]").append(kSharedDeclarations);
    text +=
        "layout(local_size_x = 2) in;\nshared int total;\n"
        "void main() { total = rest.length(); barrier(); atomicAdd(first, total); }\n";
  } else {
    const std::string_view vertex = random.pick(kVertexSections);
    text.append(vertex).append("[fragment shader]").append(kSharedDeclarations).append("out vec4 colour;\n");
    text += vertex.contains("out vec2 at") ? "in vec2 at;\n" : "vec2 at = gl_FragCoord.xy;\n";
    text += random.one_of({"void main() { colour = tint; }\n",
                           "void main() { if (at.x < 0.0) discard; colour = vec4(loose.turn * at, blocks[1].wide); }\n",
                           "void main() { colour = vec4(blocks[0].rows[1], atomicCounterIncrement(counter)); }\n"});
  }
  text += "[test]\n";
  for (int count = random.between(1, 6); count > 0; --count) text.append(random.pick(kCommands)).append("\n");
  return text;
}

}  // namespace shakedown::fuzz
