#version 320 es
buffer Outputs { int o3; };
void main() {
  o3 = 1 % 0x9a4fde3a;
}
