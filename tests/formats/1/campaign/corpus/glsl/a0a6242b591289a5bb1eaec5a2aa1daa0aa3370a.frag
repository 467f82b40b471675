#version 130
in float gl_ClipDistance[5];

void main() {  }

// stage: frag
// passes: promote_constant_variables,lower_vector_derefs,fold_constants,simplify_ifs
