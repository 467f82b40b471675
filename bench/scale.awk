# Writes a compute shader of one `shape` and about so many `lines`, for bench/scale. Every line bears on the result, and
# but for `decided` none can be worked out without the inputs.

function open_main() {
  print "void main() {"
  print "  uint a = data[0], b = data[1], c = data[2];"
}

function straight(    n) {
  open_main()
  for (n = 0; n < lines; n += 4) {
    printf "  a = a * %du + b;\n", 2 * n + 3
    printf "  b ^= a >> %du;\n", n % 13 + 1
    printf "  c += min(a, b) | %du;\n", n
    printf "  data[%d] = c;\n", 3 + n % 61
  }
}

function vectors(    n) {
  open_main()
  print "  vec4 u = unpackUnorm4x8(a), v = unpackUnorm4x8(b);"
  for (n = 0; n < lines; n += 2) {
    printf "  v = mix(v, u, 0.5) + sin(u.yzwx * 0.%d);\n", n % 97 + 1
    print "  u = fract(v + u);"
  }
  print "  c += packUnorm4x8(u);"
}

function branches(    n) {
  open_main()
  for (n = 0; n < lines; n += 5) {
    printf "  if ((a & %du) != 0u) {\n", 2 ^ (n % 11)
    printf "    a = a * %du + b;\n", 2 * n + 3
    print "  } else {"
    printf "    data[%d] = b += a ^ %du;\n", 3 + n % 61, n
    print "  }"
  }
}

# All are live at once, and across a branch.
function variables(    n, count) {
  open_main()
  count = int(lines / 2)
  for (n = 0; n < count; ++n) printf "  uint v%d = data[%d] + %du;\n", n, n % 64, n
  print "  if (a > b) data[3] = c;"
  for (n = 0; n < count; ++n) printf "  a = a * 3u + v%d;\n", n
}

function functions(    n, count) {
  count = int(lines / 5)
  for (n = 0; n < count; ++n) {
    printf "uint f%d(uint x, inout uint y) {\n", n
    printf "  y += x >> %du;\n", n % 13 + 1
    printf "  return x * %du + y;\n", 2 * n + 3
    print "}"
  }
  open_main()
  for (n = 0; n < count; ++n) printf "  a = f%d(a, b);\n", n
}

# A constant table, and a local array that is filled element by element. Both are read at an index from the inputs.
function arrays(    n, count) {
  count = int(lines / 2)
  printf "const uint table[%d] = {\n", 4 * count
  for (n = 0; n < count; ++n) printf "  %du, %du, %du, %du,\n", 7 * n, 7 * n + 1, 7 * n + 3, 7 * n + 5
  print "};"
  open_main()
  printf "  uint filled[%d];\n", count
  for (n = 0; n < count; ++n) printf "  filled[%d] = a + %du;\n", n, n
  printf "  c = filled[b %% %du] + table[c %% %du];\n", count, 4 * count
}

# Half can be unrolled.
function loops(    n) {
  open_main()
  for (n = 0; n < lines; n += 4) {
    printf "  for (uint i = 0u; i < %s; ++i) {\n", n % 8 == 0 ? "2u" : "(a & 3u)"
    printf "    b = b * %du + i;\n", 2 * n + 3
    print "  }"
    print "  a += b >> 3u;"
  }
}

function cases(    n) {
  open_main()
  printf "  switch (c %% %du) {\n", lines / 3
  for (n = 0; 3 * n < lines; ++n) printf "    case %du:\n      a = a * %du + b;\n      break;\n", n, 2 * n + 3
  print "  }"
}

# Half are written in a branch, and each of those has a phi that is live across all the later branches.
function merges(    n, count) {
  open_main()
  count = int(lines / 3)
  for (n = 0; n < count; ++n) printf "  uint v%d = b + %du;\n", n, n
  for (n = 0; n < count; n += 2) printf "  if (a > %du)\n    data[%d] = v%d ^= c;\n", n, 3 + n % 61, n
  for (n = 0; n < count; ++n) printf "  a = a * 3u + v%d;\n", n
}

# Each branch is decided by the one before, by way of an identity and of a vector that is only in part constant.
function decided(    n) {
  open_main()
  print "  uvec2 known = uvec2(b, 1u);"
  for (n = 0; n < lines; n += 5) {
    printf "  if (a * (known.y - %du) == 0u) {\n", n + 1
    printf "    known.y += 5u + c * (known.y ^ %du);\n", n + 1
    print "  } else {"
    printf "    data[%d] = known.y = a;\n", 3 + n % 61
    print "  }"
  }
  print "  c += known.x + known.y;"
}

function returns(    n) {
  open_main()
  for (n = 0; n < lines; n += 2) {
    printf "  if (a == %du) return;\n", n + 77
    printf "  data[%d] = a = a * %du + b;\n", 3 + n % 61, 2 * n + 3
  }
}

# Each case falls into the next.
function falls(    n) {
  open_main()
  printf "  switch (c %% %du) {\n", lines / 2
  for (n = 0; 2 * n < lines; ++n) printf "    case %du:\n      a = a * %du + b;\n", n, 2 * n + 3
  print "  }"
}

# One loop with as many exits as it changes variables.
function exits(    n, count) {
  open_main()
  count = int(lines / 4)
  for (n = 0; n < count; ++n) printf "  uint v%d = b + %du;\n", n, n
  print "  for (uint i = 0u; i < (c & 3u); ++i) {"
  for (n = 0; n < count; ++n) printf "    if (a + i == %du) break;\n    v%d ^= c;\n", n + 77, n
  print "  }"
  for (n = 0; n < count; ++n) printf "  a = a * 3u + v%d;\n", n
}

BEGIN {
  print "#version 450"
  print "layout(local_size_x = 1) in;"
  print "layout(set = 0, binding = 0) buffer Data { uint data[64]; };"
  if (shape == "straight") straight()
  else if (shape == "vectors") vectors()
  else if (shape == "branches") branches()
  else if (shape == "variables") variables()
  else if (shape == "functions") functions()
  else if (shape == "arrays") arrays()
  else if (shape == "loops") loops()
  else if (shape == "cases") cases()
  else if (shape == "merges") merges()
  else if (shape == "decided") decided()
  else if (shape == "returns") returns()
  else if (shape == "falls") falls()
  else if (shape == "exits") exits()
  else {
    print "there is no shape " shape > "/dev/stderr"
    exit 2
  }
  print "  data[0] = a, data[1] = b, data[2] = c;"
  print "}"
}
