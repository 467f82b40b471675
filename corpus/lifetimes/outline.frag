#version 450
// Macros with arguments, a march whose counter is one component of a vector, and a histogram in a local array.

#define BINS 4
#define STEPS 3.0
#define LUMINANCE(colour) dot((colour).rgb, vec3(0.25, 0.5, 0.25))

layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out float edge;

void main() {
  float counts[BINS] = float[](0.0, 0.0, 0.0, 0.0);
  for (vec3 ray = vec3(uv, 0.0); ray.z < STEPS; ray += vec3(0.125, 0.25, 1.0)) {
    int bin = int(clamp(LUMINANCE(textureLod(scene, ray.xy, 0.0)), 0.0, 0.875) * BINS);
    counts[bin] += 1.0;
  }
#if BINS > 2
  edge = counts[0] * counts[BINS - 1];
#else
  edge = counts[0];
#endif
}
