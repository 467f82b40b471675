#version 450
#extension GL_GOOGLE_include_directive : require
#include "data.glsl"
void main() {
  uint sum = 0u;
  for (uint i = 0u; i < (w[0] & MASK); ++i) sum += i;
  w[1] = sum;
}
