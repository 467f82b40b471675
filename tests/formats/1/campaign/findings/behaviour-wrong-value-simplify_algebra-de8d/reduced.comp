#version 450
buffer Data { uint w; };
void main() {
  w = 1u >> 0;
}
