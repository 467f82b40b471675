#version 450
// Precise arithmetic, an array passed by value, and a texture read at an explicit level.

layout(triangles, equal_spacing, ccw) in;
layout(binding = 0) uniform sampler2D heights;
layout(location = 0) in vec2 uv[];

vec4 blend(vec4 corners[3]) {
  precise vec4 sum = gl_TessCoord.x * corners[0] + gl_TessCoord.y * corners[1] + gl_TessCoord.z * corners[2];
  return sum;
}

void main() {
  vec4 position = blend(vec4[](gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position));
  position.y += textureLod(heights, uv[0], 0.0).r;
  gl_Position = position;
}
