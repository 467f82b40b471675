// The SSA IR, with its builder, its editing of control flow, its dominance and its printer.

#pragma once

#include "core/ssa/builder.h"
#include "core/ssa/clone.h"
#include "core/ssa/dominance.h"
#include "core/ssa/edit.h"
#include "core/ssa/print.h"
#include "core/ssa/registers.h"
