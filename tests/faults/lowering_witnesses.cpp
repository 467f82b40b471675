// Witnesses of the faults of lowering and control flow.

#include <array>

#include "tests/faults/witness.h"

namespace shakedown::test {
namespace {

// clang-format off
constexpr auto kLoweringWitnesses = std::to_array<Witness>({
    {Fault::kSwitchTargetListedTwice, "crash [a-z]+ read_spirv", "none", R"(
       void main() {
         switch (w[0]) {
           case 1u:
           case 2u: w[1] = 3u;
         }
       })", Witness::Road::kGlslang},
    {Fault::kContinueFallsThrough, "structure round-trip write_spirv", "none", R"(
       void main() {
         for (int i = 0; i < 4; ++i) {
           if (i == 3) continue;
           w[i] += 1u;
         }
       })"},
    {Fault::kRowMajorStrideIgnored, "behaviour wrong-value lower_buffer_access", "lower_buffer_access", R"(
       layout(binding = 1, row_major) buffer Matrices { mat2 m; };
       void main() { m[0] = vec2(1.0, 2.0); })"},
    {Fault::kStd430RowsPadded, "behaviour wrong-value lower_buffer_access", "lower_buffer_access", R"(
       layout(binding = 1, std430, row_major) buffer Matrices { mat2x3 m; vec4 rest[4]; };
       void main() { m[0] = vec3(1.0, 2.0, 3.0); })"},
    {Fault::kStd140Mat2AsVec2, "behaviour wrong-value lower_buffer_access", "lower_buffer_access", R"(
       layout(binding = 1, std140) buffer Matrices { float f; mat2 m; };
       void main() { m[0] = vec2(1.0, 2.0); })"},
    {Fault::kReturnStaysInLoop, "behaviour wrong-value lower_jumps", "lower_jumps", R"(
       void main() {
         for (int i = 0; i < 4; ++i) {
           w[i] += 1u;
           if (i == 1) return;
         }
       })"},
    {Fault::kContinueFlagUnset, "behaviour [a-z-]+ lower_jumps", "lower_jumps", R"(
       void main() {
         for (int i = 0; i < 4; ++i) {
           if (i > 1) {
             if (i == 2) continue;
             w[4] += 1u;
           }
           w[i] += 1u;
         }
       })"},
    {Fault::kLoweredContinueUnreported, "structure unreported-change lower_jumps", "lower_jumps", R"(
       void main() {
         for (int i = 0; i < 4; ++i) {
           if (i == 2) continue;
           w[i] += 1u;
         }
       })"},
    {Fault::kParameterTakenForConstant, "behaviour wrong-value promote_constant_variables",
     "promote_constant_variables", R"(
       uint f(uint x) {
         if (w[0] == 12345u) x = 7u;
         return x;
       }
       void main() { w[1] = f(w[2]); })"},
    {Fault::kConstantInOutArgument, "structure [a-z-]+ propagate_constants", "propagate_constants", R"(
       void f(inout uint x) { x += w[0]; }
       void main() {
         uint y = 1u;
         f(y);
         w[1] = y;
       })"},
    {Fault::kUnrollingDropsNestedExit, "behaviour wrong-value unroll_loops", "unroll_loops", R"(
       void main() {
         for (int i = 0; i < 4; ++i) {
           if (w[4] != 12345u) {
             if (w[5] != 12345u) break;
           }
           w[i] += 1u;
         }
       })"},
    {Fault::kTripCountAtLeastOne, "behaviour wrong-value opt_loop_unroll", "lower_vars_to_ssa,opt_loop_unroll", R"(
       void main() { for (int i = 4; i < 2; ++i) w[0] += 1u; })"},
    {Fault::kUnequalStepsTakenAsOne, "behaviour wrong-value opt_loop_unroll", "lower_vars_to_ssa,opt_loop_unroll", R"(
       void main() {
         for (int i = 0; i < 4; w[0] += 1u) {
           if (w[1] != 12345u) i += 1; else i += 3;
         }
       })"},
    {Fault::kUnrollingSkipsLonePhi, "behaviour less-defined opt_loop_unroll",
     "lower_vars_to_ssa,opt_dead_cf,opt_loop_unroll", R"(
       void main() {
         uint x = w[0];
         for (int i = 0; i < 2; ++i) {
           x += w[1];
           if (false) break;
         }
         w[2] = x;
       })"},
    {Fault::kJumpKeepsDominance, "structure [a-z-]+ opt_dead_cf", "opt_dead_cf", R"(
       void main() {
         for (int i = 0; i < 4;) {
           w[i++] += 1u;
           if (w[5] > 3u) {
             w[6] = 1u;
             continue;
           }
         }
       })"},
    {Fault::kDeadLoopFeedsCondition, "behaviour [a-z-]+ opt_dead_cf", "lower_vars_to_ssa,opt_dead_cf", R"(
       void main() {
         uint x = w[0] & 7u;
         bool is_odd;
         do {
           is_odd = (x & 1u) != 0u;
         } while (++x < 4u);
         if (is_odd) w[1] = 1u;
       })"},
    {Fault::kCseComparesOneComponent, "behaviour wrong-value opt_cse",
     "inline_calls,lower_vars_to_ssa,opt_copy_prop,opt_cse", R"(
       void main() {
         vec3 v = vec3(w[0] & 3u, 1.0, 5.0) + 1.0;
         w[1] = floatBitsToUint(dot(v.xy, v.xy));
         w[2] = floatBitsToUint(dot(v.xz, v.xz));
       })"},
    {Fault::kPhiReplacedByItsSource, "structure [a-z-]+ opt_remove_phis", "lower_vars_to_ssa,opt_remove_phis", R"(
       void main() {
         uvec2 v = uvec2(w[0], w[1]), u;
         if (w[2] > 3u) u = v.yx; else u = v.yx;
         w[3] = u.x;
       })"},
    {Fault::kPhiSourceTooWide, "structure [a-z-]+ opt_copy_prop", "lower_vars_to_ssa,opt_copy_prop", R"(
       void main() {
         uvec3 v = uvec3(w[0], w[1], w[2]) + 1u;
         uvec2 u = uvec2(0u);
         if (w[3] > 3u) u = v.xy;
         w[4] = u.y;
       })"},
    {Fault::kPhiCopiesInSequence, "behaviour wrong-value from_ssa", "lower_vars_to_ssa,from_ssa", R"(
       void main() {
         uint a = w[0], b = w[1];
         for (int i = 0; i < 3; ++i) {
           uint t = a;
           a = b, b = t;
         }
         w[2] = a, w[3] = b;
       })"},
    {Fault::kExtraRegisterOf32Bits, "(structure|crash) [a-z-]+ from_ssa", "lower_vars_to_ssa,from_ssa", R"(
       void main() {
         uint64_t a = w[0];
         for (int i = 0; i < 3; ++i) {
           uint64_t old = a;
           a *= 3ul;
           w[i] = uint(old);
         }
       })"},
});
// clang-format on

}  // namespace

std::span<const Witness> lowering_witnesses() { return kLoweringWitnesses; }

}  // namespace shakedown::test
