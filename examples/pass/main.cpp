// All of shakedown, with one more pass: try `lower-abs fuzz`, or `lower-abs check my-shaders/`.

#include <shakedown/main.h>

#include "lower_abs.h"

int main(int argc, char** argv) { return shakedown::main(argc, argv, {.passes = {kLowerAbs}}); }
