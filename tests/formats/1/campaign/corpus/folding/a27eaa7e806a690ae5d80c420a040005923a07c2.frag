#version 150
struct Joint {
  float weight;
  mat2x3 frame;
};

layout(std140, row_major) uniform Skeleton {
  vec3 origin;
  Joint joints[2];
};

uniform int joint, column;
out vec4 colour;

void main() { if (bool((-100))) { colour = vec4(origin + joints[joint].frame[column], joints[joint].weight); } }

// stage: frag
