#include "tests/support/shaders.h"
