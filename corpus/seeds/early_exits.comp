#version 450
// Returns and continues at every depth, out parameters, a private global, and a switch inside a loop.

layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint w[]; };

uint calls = 0u;

uint find(uint wanted, out uint skipped) {
  ++calls;
  skipped = 0u;
  if (wanted == 0u) return 100u;
  for (uint row = 0u; row < 3u; ++row) {
    for (uint column = 0u; column <= row; ++column) {
      uint word = w[row * 2u + column];
      if ((word & 1u) != 0u) {
        ++skipped;
        if (word > 4u) continue;
        skipped += 2u;
      }
      if (word == wanted) return row + column;
    }
  }
  return 200u;
}

void mix_in(inout uint hash, uint word) {
  if (word > 2u) {
    if (word == 7u) return;
    word -= 2u;
  }
  hash = hash * 31u + word;
}

void main() {
  uint hash = 1u;
  uint skipped;
  for (int i = 0; i < 4; ++i) {
    switch (w[i] & 3u) {
      case 0u: continue;
      case 1u: mix_in(hash, hash & 7u);
      case 2u: hash ^= 5u; break;
      default: mix_in(hash, find(w[i + 1], skipped));
    }
    if (hash == 32u) break;
  }
  w[8u + calls] = find(w[0], skipped);
  if (skipped == 1u) return;
  w[6] = hash;
  w[7] = skipped;
}
