#version 450
// Matrices in both orders, a loop to unroll, dynamic indices into a uniform block, and clip distances.

layout(std140, binding = 0) uniform Scene {
  layout(row_major) mat4 view_projection;
  mat4 bones[8];
  vec4 clip_planes[2];
};

layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 joints;
layout(location = 2) in vec4 weights;
layout(location = 0) flat out uint heaviest_joint;
out float gl_ClipDistance[2];

void main() {
  vec4 world = vec4(0.0);
  int heaviest = 0;
  for (int i = 0; i < 4; ++i) {
    world += weights[i] * (bones[joints[i] & 7u] * vec4(position, 1.0));
    if (weights[i] > weights[heaviest]) heaviest = i;
  }
  for (int i = 0; i < 2; ++i) gl_ClipDistance[i] = dot(world, clip_planes[i]);
  heaviest_joint = joints[heaviest];
  gl_Position = view_projection * world;
}
