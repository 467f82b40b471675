#include "core/support/faults.h"

#include <array>
#include <atomic>
#include <utility>

namespace shakedown {
namespace {

constexpr auto kFaults = std::to_array<FaultInfo>({
    {Fault::kPhiSourceOnShader, "phi-source-on-shader", "Phi sources are allocated on the shader, not on their phi."},
    {Fault::kRegisterOnScratch, "register-on-scratch",
     "lower_locals_to_regs allocates its registers on its scratch owner."},
    {Fault::kLocalInStaleFunction, "local-in-stale-function",
     "The SPIR-V reader allocates a local variable on a function that it has already left."},
    {Fault::kFoldSignedShiftAsUnsigned, "fold-signed-shift-as-unsigned",
     "The folder shifts zeros, not the sign, into a signed right shift."},
    {Fault::kFoldSmodAsSrem, "fold-smod-as-srem", "The folder gives a signed modulus the sign of the dividend."},
    {Fault::kStaleOwnerInBufferLowering, "stale-owner-in-buffer-lowering",
     "lower_buffer_access keeps its owner in a member that one path sets and another reads."},
    {Fault::kFoldIntoBuiltIn, "fold-into-builtin",
     "The constant evaluator allocates beside the node that it reads, and so in the shared built-in functions."},
    {Fault::kTrialConstantsOnShader, "trial-constants-on-shader",
     "unroll_loops leaves the constants with which it counts trips on the shader, as garbage."},
    {Fault::kRowMajorStrideIgnored, "row-major-stride-ignored",
     "lower_buffer_access takes the components of a row-major matrix's column to lie next to each other."},
});

std::atomic<int>& plantings(Fault fault) {
  static std::array<std::atomic<int>, kFaults.size()> counts;
  return counts[std::to_underlying(fault)];
}

}  // namespace

std::span<const FaultInfo> all_faults() { return kFaults; }

const FaultInfo* find_fault(std::string_view name) {
  for (const FaultInfo& info : kFaults) {
    if (info.name == name) return &info;
  }
  return nullptr;
}

bool planted(Fault fault) { return plantings(fault).load(std::memory_order_relaxed) > 0; }

PlantedFault::PlantedFault(Fault fault) : fault_(fault) { ++plantings(fault_); }
PlantedFault::~PlantedFault() { --plantings(fault_); }

}  // namespace shakedown
