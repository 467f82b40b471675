#version 450
// Clip and cull distances as inputs and outputs: copied whole, passed to a function, and indexed at run time.

layout(lines) in;
layout(line_strip, max_vertices = 2) out;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[5]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[5]; float gl_CullDistance[1]; };
layout(push_constant) uniform Planes { uint flipped; };

float nearest(float distances[5]) { return min(min(distances[0], distances[2]), distances[4]); }

void main() {
  for (int end = 0; end < 2; ++end) {
    gl_Position = gl_in[end].gl_Position;
    gl_ClipDistance = gl_in[end].gl_ClipDistance;
    gl_ClipDistance[flipped % 5u] *= -1.0;
    gl_CullDistance[0] = nearest(gl_in[1 - end].gl_ClipDistance);
    EmitVertex();
  }
}
