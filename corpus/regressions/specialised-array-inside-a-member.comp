#version 450
// The reader saw that a specialised array overlaps the next member only where the array was itself a member.
layout(local_size_x = 1) in;
layout(constant_id = 0) const int pairs = 2;
struct Row { int values[pairs * 2]; };
layout(binding = 0) buffer Values { Row row; int last; };

void main() { last = row.values[3]; }
