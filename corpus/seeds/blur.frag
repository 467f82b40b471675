#version 120
// A loop's counter as the index into an array of samplers, a table filled at run time, and a switch that is a variable.

uniform sampler2D layers[3];
uniform float gain = 2.0;
varying vec2 uv;

bool debug = false;

vec4 tap(sampler2D layer, vec2 offset) { return texture2D(layer, uv + offset * 1.0); }

void main() {
  float weights[3];
  weights[0] = 0.25;
  weights[1] = 0.5;
  weights[2] = 0.25;

  vec4 sum = vec4(0.0);
  for (int i = 0; i < 3; i++) {
    if (uv.x < 0.0 && i == 1) continue;
    sum += tap(layers[i], normalize(vec2(3.0, 4.0)) * float(i)) * weights[i];
    sum[i] += 0.125;
  }
  if (debug) sum.rgb = sum.bgr.bgr;
  if (sum.a > 2.0) discard;
  gl_FragColor = sum * gain * weights[uv.y > 0.5 ? 1 : 0];
}
