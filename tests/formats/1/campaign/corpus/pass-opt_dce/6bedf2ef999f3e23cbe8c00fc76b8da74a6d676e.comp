#version 450
// stage: comp
layout(binding = 0, std430) readonly buffer Inputs {
  int a1;
  int a3;
};
layout(binding = 1, std430) buffer Outputs {
  int o2;
  int o5;
  int o6;
  int o7;
};
layout(local_size_x = 1) in;

void main() {
  int v0 = a1;
  int v4 = atomicAnd(o2, max(v0, a3));
  atomicCompSwap(o5, (v0 << int((uint(v4) % 32u))), min(v0, v0));
  o6 = v4;
  o7 = v0;
}
// passes: lower_vec_index_to_swizzle,simplify_ifs,promote_constant_variables,opt_dce
