// The tree IR, with its builder and its printer.

#pragma once

#include "core/tree/builder.h"
#include "core/tree/print.h"
