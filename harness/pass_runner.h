// The checked pass runner: one wrapper that puts every oracle around every step in the life of one shader.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/support/rejection.h"
#include "harness/check.h"
#include "oracles/folding.h"
#include "oracles/ownership/ownership.h"

namespace shakedown {

// The steps that are not passes, as findings name them.
inline constexpr std::string_view kLoadStep = "load";
inline constexpr std::string_view kReadStep = "read_spirv";
inline constexpr std::string_view kCloneStep = "clone";
inline constexpr std::string_view kWriteStep = "write_spirv";
inline constexpr std::string_view kFoldStep = "fold";
inline constexpr std::string_view kFreeStep = "free_shader";

// After its first finding it runs nothing more.
class PassRunner {
 public:
  // Findings and counts are added to `result`, the last of them when the runner ends.
  PassRunner(const CheckOptions& options, CheckResult& result) : options_(options), result_(result) {}
  ~PassRunner();
  PassRunner(const PassRunner&) = delete;
  PassRunner& operator=(const PassRunner&) = delete;

  // One of these two comes first. It checks the shader as it is, and records how it behaves.
  Expected<ssa::ShaderPtr> read(std::span<const uint32_t> words, size_t entry_point);
  void start_from(const ssa::Shader& shader);

  // Says whether the pass changed the shader; after a finding, no.
  bool run(const Pass& pass, ssa::Shader& shader);
  void run_pipeline(ssa::Shader& shader);

  // Checks that a clone, and a trip through SPIR-V, give the same program. The validator has a say only if `source`,
  // the module that the shader came from, is valid itself.
  void check_copies(const ssa::Shader& shader, std::span<const uint32_t> source);

  bool has_finding() const { return has_finding_; }

 private:
  class Step;

  void check_first_form(const Step& step, const ssa::Shader& shader);
  void check_promises(const Pass& pass, const ssa::Shader& shader);
  void try_clone(const ssa::Shader& shader, std::span<const uint32_t> written);
  void try_round_trip(std::span<const uint32_t> written, std::span<const uint32_t> source);
  std::optional<Survey> survey(const Step& step, const ssa::Shader& shader, Swept swept = Swept::kNo);
  bool holds(std::optional<Finding> finding);
  PassCounts& counts_of(const Pass& pass);

  const CheckOptions& options_;
  CheckResult& result_;
  OwnershipOracle ownership_;
  FoldingOracle folding_;
  std::optional<BehaviourOracle> behaviour_;
  Survey latest_;  // Of the shader, after its latest pass.
  std::string_view step_;
  bool has_finding_ = false;
};

}  // namespace shakedown
