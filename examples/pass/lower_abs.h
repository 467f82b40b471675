#pragma once

#include <shakedown/pass.h>

bool lower_abs(shakedown::ssa::Shader& shader);

inline const shakedown::Pass kLowerAbs = {
    .name = "lower_abs", .on_ssa = lower_abs, .description = "Replaces abs() of an integer by max()."};
