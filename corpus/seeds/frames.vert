#version 450
// Every kind of arithmetic on matrices, and vectors that are read and written at a run-time index.

layout(binding = 0) uniform Frames { mat4 view; mat3x2 flatten; mat2 turn; int axis; };
layout(location = 0) in vec4 position;
layout(location = 0) out vec2 flat_position;
layout(location = 1) out vec4 mask;

void main() {
  mat2 twice = turn * turn;
  mat2 blend = -(twice + turn) * 0.5 - turn / 2.0;
  precise vec2 turned = blend * (flatten * position.xyz);
  flat_position = twice == turn ? turned * turn : turned;

  vec4 moved = position;
  moved[axis & 3] = -moved[(axis + 1) & 3];
  moved.wzy[axis & 1] += moved[2];
  mask[axis & 3] = 1.0;
  blend[axis & 1][(axis >> 1) & 1] = 3.0;
  gl_Position = view * moved + vec4(blend);
}
