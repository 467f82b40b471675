#include "harness/check.h"
