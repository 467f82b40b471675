#version 450
// Textures, a derivative, a discard, a struct passed by reference, and a switch that falls through.

struct Surface { vec3 colour; float edge; };

layout(binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int style;
layout(location = 0) out vec4 result;

void apply_style(inout Surface surface) {
  switch (style & 3) {
    case 0: return;
    case 1: surface.colour = surface.colour.bgr;  // Falls through.
    case 2: surface.edge *= 2.0; break;
    default: surface.colour = vec3(1.0) - surface.colour;
  }
}

void main() {
  Surface surface = Surface(texture(albedo, uv).rgb, fwidth(uv.x));
  if (style == 7) discard;
  apply_style(surface);
  result = vec4(surface.colour, clamp(surface.edge, 0.0, 1.0));
}
