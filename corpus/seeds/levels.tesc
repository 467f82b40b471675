#version 450
// Arrayed inputs and outputs, a patch output, a barrier, and a function that returns early.

layout(vertices = 3) out;
layout(push_constant) uniform Detail { float near_level; float far_level; };
layout(location = 0) in float depth[];
layout(location = 0) patch out float mean_depth;

float level_of_edge(int from, int to) {
  if (min(depth[from], depth[to]) < 1.0) return near_level;
  return max(far_level, 1.0);
}

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  barrier();
  for (int edge = 0; edge < 3; ++edge) gl_TessLevelOuter[edge] = level_of_edge(edge, (edge + 1) % 3);
  gl_TessLevelInner[0] = level_of_edge(0, 2);
  mean_depth = (depth[0] + depth[1] + depth[2]) / 3.0;
}
