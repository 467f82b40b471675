#version 450
// A per-patch block, which glslang marks as Patch on its members alone.
layout(quads, fractional_odd_spacing) in;
layout(location = 2) patch in Corners { vec4 low, high; } corners;

void main() { gl_Position = mix(corners.low, corners.high, gl_TessCoord.x) + gl_in[2].gl_Position; }
