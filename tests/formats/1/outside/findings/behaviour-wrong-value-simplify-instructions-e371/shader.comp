#version 450
// The negation is moved into the divisor, which it leaves as it is.
// When x is the least integer, the result should be -1, and becomes 1.

layout(binding = 0, std430) buffer Data {
  int x;
};

void main() {
  const int least = -0x7fffffff - 1;
  x = -(x / least);
}
