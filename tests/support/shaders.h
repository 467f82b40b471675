// What tests of the reader, the passes and the writer are written with, beyond <shakedown/testing.h>.

#pragma once

#include <gmock/gmock.h>

#include <vector>

#include "harness/testing/sources.h"
#include "oracles/finding.h"
#include "oracles/shader_view.h"
#include "passes/pass.h"

namespace shakedown::test {

std::vector<const Pass*> ssa_passes();

}  // namespace shakedown::test
