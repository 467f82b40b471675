#include "lower_abs.h"

#include <gmock/gmock.h>
#include <shakedown/testing.h>

namespace {

using namespace shakedown::test;
using testing::Contains;
using testing::Not;

TEST(LowerAbs, LeavesNoAbsOfAnInteger) {
  const auto shader = compile("void main() { w[0] = abs(ivec2(w[1], w[2])).y; }");
  ASSERT_THAT(operations(shader), Contains("iabs"));
  EXPECT_THAT(run_checked(shader, kLowerAbs), ChangedAndClean());
  EXPECT_THAT(operations(shader), Not(Contains("iabs")));
}

TEST(LowerAbs, LeavesFloatsAlone) {
  const auto shader = compile("void main() { w[0] = uint(abs(float(w[1] & 255u))); }");
  EXPECT_THAT(run_checked(shader, kLowerAbs), UnchangedAndClean());
}

}  // namespace
