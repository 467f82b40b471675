#version 450
layout(std430, binding = 0) buffer Data { uint w[]; };
void main() {
  w[2] = w[1] + 1u;
  if (w[1] == 42u) w[0] = w[1] >> 0;
}
