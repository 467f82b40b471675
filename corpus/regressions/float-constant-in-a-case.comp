#version 450
// The front end gave later cases the folded value of `c`, where the other road has all the values that sin() may give.
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Results { int selector; float copy; };

void main() {
  switch (selector) {
    case 1: const float c = sin(3.1); break;
    default: copy = c;
  }
}
