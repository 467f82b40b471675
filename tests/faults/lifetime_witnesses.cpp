// Witnesses of the faults of lifetimes.

#include <array>

#include "tests/faults/witness.h"

namespace shakedown::test {
namespace {

// clang-format off
constexpr auto kLifetimeWitnesses = std::to_array<Witness>({
    {Fault::kPhiSourceOnShader, "ownership wrong-owner lower_vars_to_ssa", "lower_vars_to_ssa", R"(
       void main() {
         uint x = 1u;
         if (w[0] > 3u) x = w[1];
         w[2] = x;
       })"},
    {Fault::kRegisterOnScratch, "ownership dangling lower_locals_to_regs", "lower_locals_to_regs", R"(
       void main() {
         uint x = w[0];
         w[1] = x;
       })"},
    {Fault::kLocalInStaleFunction, "ownership wrong-owner read_spirv", "none", R"(
       uint f(uint x) { return x + 1u; }
       void main() {
         w[0] = f(w[1]);
         uint y = f(w[2]);
         w[3] = y;
       })", Witness::Road::kGlslang},
    {Fault::kStaleOwnerInBufferLowering, "ownership wrong-owner lower_buffer_access", "lower_buffer_access", R"(
       void main() { w[0] = w[w[1] & 3u]; })"},
    {Fault::kFoldIntoBuiltIn, "ownership frozen front_end", "none", R"(
       void main() {
         const float five = length(vec2(3.0, 4.0));
         w[0] = uint(five + 0.5);
       })"},
    {Fault::kTrialConstantsOnShader, "", "unroll_loops", R"(
       void main() { for (int i = 0; i < 4; ++i) w[i] += 1u; })"},
    {Fault::kMacroTokensOnMacro, "(ownership dangling|crash sanitizer) parse", "none", R"(
       #define FIRST w[0]
       void main() { FIRST = 1u; })"},
    {Fault::kRedeclaredBuiltInFreed, "crash [a-z]+ front_end", "none", R"(
       #version 450
       out float gl_ClipDistance[2];
       void main() { gl_ClipDistance[1] = 1.0; })", Witness::Road::kOwn, Stage::kVertex},
    {Fault::kInitializerOnShader, "ownership wrong-owner read_spirv", "none", R"(
       #version 450
       #extension GL_EXT_null_initializer : require
       layout(binding = 0) buffer Data { uint w[]; };
       uint counts[4] = {};
       void main() { w[0] = counts[w[1] & 3u]; })", Witness::Road::kGlslang},
    {Fault::kImageOperandsOnFunction, "ownership wrong-owner tree_to_ssa", "tree_to_ssa", R"(
       layout(binding = 1) uniform usampler2D image;
       void main() { w[0] = texelFetch(image, ivec2(0), 0).x; })"},
    {Fault::kInlinedLocalBorrowsName, "ownership wrong-owner inline_calls", "inline_calls", R"(
       uint f(uint x) { return ++x; }
       void main() { w[0] = f(w[1]); })"},
    {Fault::kPromotedInitializerOnLocal, "ownership wrong-owner promote_constant_variables",
     "promote_constant_variables", R"(
       void main() {
         uint x = 7u;
         w[0] = x;
       })"},
    {Fault::kMatrixResultOnReplacedNode, "ownership wrong-owner lower_matrix_ops", "lower_matrix_ops", R"(
       void main() { w[0] = uint((mat2(w[1] & 3u) * vec2(1.0, 2.0)).y); })"},
    {Fault::kClonedLocalSharesName, "ownership wrong-owner inline_functions", "lower_returns,inline_functions", R"(
       void f() {
         uint x = w[0];
         w[1] = x;
       }
       void main() { f(); })"},
    {Fault::kRegisterIndexOnShader, "ownership wrong-owner inline_functions",
     "lower_locals_to_regs,inline_functions", R"(
       void f() {
         uint a[2];
         a[0] = w[0], a[1] = w[1];
         w[2] = a[w[3] & 1u];
       }
       void main() { f(); })"},
    {Fault::kUnrollingLeaksScratch, "ownership leak opt_loop_unroll", "lower_vars_to_ssa,opt_loop_unroll", R"(
       void main() { for (int i = 0; i < 4; ++i) w[i] += 1u; })"},
    {Fault::kEarlyExitLeaksScratch, "ownership leak lower_vars_to_ssa", "lower_vars_to_ssa,lower_vars_to_ssa", R"(
       void main() {
         uint a[2];
         a[0] = w[0], a[1] = w[1];
         w[2] = a[w[3] & 1u];
       })"},
    {Fault::kSweepKeepsArrays, "ownership garbage sweep", "lower_initializers,sweep", R"(
       #version 450
       #extension GL_EXT_null_initializer : require
       layout(binding = 0) buffer Data { uint w[]; };
       uint counts[4] = {};
       void main() { w[0] = counts[w[1] & 3u]; })", Witness::Road::kGlslang},
});
// clang-format on

}  // namespace

std::span<const Witness> lifetime_witnesses() { return kLifetimeWitnesses; }

}  // namespace shakedown::test
