#version 450
// Nested loops with a continue, whose side effects must stay in order.

layout(triangles) in;
layout(triangle_strip, max_vertices = 12) out;
layout(std140, binding = 0) uniform Layers { vec4 offsets[4]; uint hidden; };
layout(location = 0) flat out int corner;

void main() {
  for (int layer = 0; layer < 4; ++layer) {
    if (bitfieldExtract(hidden, layer, 1) != 0u) continue;
    for (int i = 0; i < gl_in.length(); ++i) {
      gl_Layer = layer;
      gl_Position = gl_in[i].gl_Position + offsets[layer];
      corner = i;
      EmitVertex();
    }
    EndPrimitive();
  }
}
