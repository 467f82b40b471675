#version 320 es
// stage: comp
precision highp float;
precision highp int;
layout(binding = 1, std430) buffer Outputs {
  ivec3 o3;
  vec3 o4;
  vec4 o8;
  ivec4 o9;
  vec4 o10;
  int o14;
  int o15;
  float o19;
  float o20;
  float o21;
};
layout(local_size_x = 4, local_size_y = 2) in;

void main() {
  const vec3 k0 = vec3(1.0);
  const vec3 k1 = vec3((-1.0));
  const vec3 k2 = vec3((-1.0));
  o3 = (ivec3(0xffc00000) % ((ivec3(0x4816d19e, 0x9a4fde3a, 0) & ivec3((-3))) | ivec3(1)));
  o4 = vec3(k2[2], cross(k2, k1));
  vec4 k5 = vec4(1.401298464324817e-45);
  vec4 k6 = vec4((-3.25));
  vec4 k7 = vec4(7.889999866485596, (-5.25), 0.25, (-5.0));
  o8 = (mat4(vec4(2.5), vec4((-3.25)), vec4((-6.25), (-1.0), 3.75, (-6.5)), vec4((-0.25))) * mat2x4(k7, k6))[1];
  o9 = (ivec4((-11), 0, 1, (-7)) - ivec4(4));
  o10 = (k5.zzxw / k7);
  int k11 = 256;
  int k12 = 0;
  int k13 = 0xc0000000;
  o14 = (int(bool(k12)) - (k11 % ((2 & (-3)) | 1)));
  o15 = (-1);
  float k16 = 0.0;
  float k17 = 8.0;
  int k18 = 5;
  o19 = k16;
  o20 = (k17 + k16);
  o21 = float[3](float(k18), k16, float(k18))[1];
}
// passes: opt_constant_folding
