#version 450
void main() {
  for (int i; false; ++i) {}
}
