#version 450
// A local array with dynamic indices, a break from an inner loop, a run-time array, and an atomic.

layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint moves; int values[]; };

void main() {
  int sorted[6];
  int count = min(values.length(), sorted.length());
  for (int i = 0; i < count; ++i) {
    int slot = i;
    for (; slot > 0; --slot) {
      if (sorted[slot - 1] <= values[i]) break;
      sorted[slot] = sorted[slot - 1];
      atomicAdd(moves, 1u);
    }
    sorted[slot] = values[i];
  }
  for (int i = 0; i < count; ++i) values[i] = sorted[i];
}
