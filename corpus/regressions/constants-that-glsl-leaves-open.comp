#version 450
// The two roads may differ in each of these: a literal's precision, a negative remainder, and an undefined array size.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Results { double tenth; int remainder; int size; int copy; int given; };

void main() {
  int open[1 + ((1 << 33) & 7)];
  tenth = 0.1;
  remainder = -5 % 3;
  size = open.length();
  copy = given;
}
