#include "shakedown/main.h"

int main(int argc, char** argv) { return shakedown::main(argc, argv); }
