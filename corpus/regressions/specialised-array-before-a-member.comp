#version 450
// glslang puts `last` inside the array, which the validator sees only once the length is a plain constant.
layout(local_size_x = 1) in;
layout(constant_id = 0) const int pairs = 2;
layout(binding = 0) buffer Values { int values[pairs * 2]; int last; };

void main() { last = values[3]; }
