// Witnesses of the faults of folding and algebra.

#include <array>

#include "tests/faults/witness.h"

namespace shakedown::test {
namespace {

// clang-format off
constexpr auto kFoldingWitnesses = std::to_array<Witness>({
    {Fault::kFoldSignedShiftAsUnsigned, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = uint(-8 >> 1); })"},
    {Fault::kFoldSmodAsSrem, "folding wrong-value opt_constant_folding", "lower_vars_to_ssa,opt_constant_folding", R"(
       OpCapability Shader
       OpMemoryModel Logical GLSL450
       OpEntryPoint GLCompute %main "main"
       OpExecutionMode %main LocalSize 1 1 1
       %void = OpTypeVoid
       %function = OpTypeFunction %void
       %int = OpTypeInt 32 1
       %dividend = OpConstant %int -7
       %divisor = OpConstant %int 3
       %main = OpFunction %void None %function
       %entry = OpLabel
       %modulus = OpSMod %int %dividend %divisor
       OpReturn
       OpFunctionEnd)"},
    {Fault::kFoldEmptyInsertToZero, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = bitfieldInsert(7u, 1u, 4, 0); })"},
    {Fault::kFoldInsertMasksFirst, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = bitfieldInsert(0u, 3u, 4, 2); })"},
    {Fault::kFoldMsbSkipsBitZero, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = findMSB(1u); })"},
    {Fault::kFoldBorrowReversed, "folding wrong-value (fold|propagate)_constants", "", R"(
       void main() {
         uint borrow;
         w[0] = usubBorrow(1u, 2u, borrow);
         w[1] = borrow;
       })"},
    {Fault::kFoldDividesByZero, "crash [a-z]+ propagate_constants", "propagate_constants", R"(
       void main() {
         uint zero = 0u;
         w[0] = w[1] == 12345u ? 7u / zero : 1u;
       })"},
    {Fault::kFoldNarrowAs32Bits, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = uint(int16_t(-1) < int16_t(1)); })"},
    {Fault::kFoldConversionAtResultSize, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = uint(int64_t(-2) >> 32); })"},
    {Fault::kFoldDotOfOneComponent, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = uint(dot(vec2(1.0, 2.0), vec2(3.0, 4.0))); })"},
    {Fault::kEvaluateFirstComparisonOnly, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = uint(lessThan(ivec2(1, 2), ivec2(3, 4)).y); })"},
    {Fault::kEvaluateLosesColumn, "folding wrong-value fold_constants", "fold_constants", R"(
       void main() { w[0] = uint(transpose(mat2(1.0, 2.0, 3.0, 4.0))[0][1]); })"},
    {Fault::kEvaluateVectorAsScalar, "folding wrong-value front_end", "none", R"(
       void main() {
         const uvec3 v = uvec3(uvec2(1u, 2u), 3u);
         w[0] = v.y;
       })"},
    {Fault::kShiftByZeroIsZero, "behaviour wrong-value simplify_algebra", "simplify_algebra", R"(
       void main() { w[0] = w[1] >> 0; })"},
    {Fault::kMixUsesNodeTwice, "structure [a-z-]+ simplify_algebra", "inline_calls,simplify_algebra", R"(
       void main() {
         float x = float(w[0] & 7u), a = float(w[1] & 1u);
         w[2] = uint(mix(x, 0.0, a));
       })"},
    {Fault::kShiftMaskOf32Bits, "behaviour wrong-value opt_algebraic", "lower_vars_to_ssa,opt_algebraic", R"(
       void main() {
         uint64_t x = uint64_t(w[0] | 1u) * 0x100000001ul;
         w[1] = uint(((x >> 4ul) << 4ul) / 0x100000000ul);
       })"},
    {Fault::kMaskDroppedAt64Bits, "behaviour wrong-value opt_algebraic", "lower_vars_to_ssa,opt_algebraic", R"(
       void main() {
         uint64_t x = uint64_t(w[0] | 1u) * 0x100000001ul;
         w[1] = uint((x >> 24ul) & 0xfful);
       })"},
    {Fault::kAbsMovedIntoDot, "behaviour wrong-value opt_algebraic", "inline_calls,lower_vars_to_ssa,opt_algebraic", R"(
       void main() {
         vec2 v = vec2((w[0] & 3u) + 1u, -8.0);
         w[1] = floatBitsToUint(abs(dot(v, vec2(1.0))));
       })"},
    {Fault::kDoublesEqualIn32Bits, "behaviour wrong-value opt_cse", "opt_cse", R"(
       void main() { w[0] = uint(double(w[1] & 3u) * 2.0lf + 8.0lf); })"},
});
// clang-format on

}  // namespace

std::span<const Witness> folding_witnesses() { return kFoldingWitnesses; }

}  // namespace shakedown::test
