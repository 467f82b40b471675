// The notation of the SPIR-V column in ops.def and intrinsics.def. Only for the files that expand those tables.

#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <spirv/unified1/spirv.hpp11>

#include "core/ssa/spelling.h"

#define CORE(name) (Spelling{Spelling::Set::kCore, static_cast<uint16_t>(spv::Op::Op##name)})
#define GLSL(name) (Spelling{Spelling::Set::kGlsl, GLSLstd450##name})
#define FIRST(whole) (Spelling{(whole).set, (whole).opcode, Spelling::Part::kFirst})
#define SECOND(whole) (Spelling{(whole).set, (whole).opcode, Spelling::Part::kSecond})
