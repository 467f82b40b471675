#version 450
// Blocks under std140 and std430: row-major matrices, booleans, nested arrays, a run-time array and shared memory.

layout(local_size_x = 4) in;

struct Body { bool moves; vec3 position; mat2x3 axes; float weights[2][2]; };

layout(std140, binding = 1) uniform Scene { layout(offset = 16) float pace; layout(row_major) Body model; } scenes[2];
layout(std430, binding = 0) buffer Bodies { uint moved; layout(row_major, align = 32) mat3x2 frame; Body bodies[]; };
shared Body nearest[4];

void main() {
  uint lane = gl_LocalInvocationIndex;
  uint side = lane & 1u;
  nearest[lane] = scenes[side].model;
  barrier();
  if (lane >= bodies.length()) return;
  if (nearest[lane].moves) atomicAdd(moved, 1u);
  bodies[lane] = nearest[lane];
  bodies[lane].position.zx = frame[side] * scenes[0].pace;
  frame[2][side] = nearest[lane].axes[side].z + bodies[0].weights[side][1];
}
