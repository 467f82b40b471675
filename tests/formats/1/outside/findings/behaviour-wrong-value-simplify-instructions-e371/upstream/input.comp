#version 450
buffer Data { int x; };
void main() {
  x = -(x / (-0x7fffffff - 1));
}
