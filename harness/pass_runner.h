// The checked pass runner: one wrapper that puts every oracle around every step in the life of one shader.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/glsl/front_end.h"
#include "core/support/rejection.h"
#include "harness/check.h"
#include "oracles/folding.h"
#include "oracles/ownership/ownership.h"
#include "oracles/shader_view.h"

namespace shakedown {

// The steps that are not passes, as findings name them.
inline constexpr std::string_view kLoadStep = "load";
inline constexpr std::string_view kParseStep = "parse";
inline constexpr std::string_view kFrontEndStep = "front_end";
inline constexpr std::string_view kRoadsStep = "roads";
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

  // One of these three comes first. It checks the shader as it is, and records how it behaves. After a finding,
  // compile() gives neither a shader nor a link error.
  Expected<ssa::ShaderPtr> read(std::span<const uint32_t> words, size_t entry_point);
  Expected<glsl::Compiled> compile(std::span<const glsl::Source> sources, const glsl::ParseOptions& options);
  void start_from(ShaderView shader);

  // These take a shader in either IR. The first says whether the pass changed it; after a finding, no.
  template <class Shader>
  bool run(const Pass& pass, Shader& shader) {
    return run(pass, shader, [&] { return pass.run(shader); });
  }
  template <class Shader>
  void run(const Schedule& schedule, Shader& shader) {
    holds(run_schedule(schedule, [&](const Pass& pass) { return run(pass, shader); }, [&] { return latest_.blocks; }));
  }

  // Null after a finding, or if the SSA IR cannot say it.
  ssa::ShaderPtr tree_to_ssa(const tree::Shader& shader);

  // Null after a finding.
  tree::ShaderPtr checked_clone(const tree::Shader& shader);

  // Checks that a clone, and a trip through SPIR-V, give the same program. The validator has a say only if `source`,
  // the module that the shader came from, is valid itself.
  void check_copies(const ssa::Shader& shader, std::span<const uint32_t> source);

  bool has_finding() const { return has_finding_; }
  uint64_t fingerprint() const { return latest_.fingerprint; }

 private:
  class Step;

  Expected<glsl::ast::UnitPtr> parse(const glsl::Source& source, const glsl::ParseOptions& options);
  bool run(const Pass& pass, ShaderView shader, FunctionRef<bool()> run_pass);
  bool check_new_form(const Step& step, ShaderView shader);
  void check_first_form(const Step& step, ShaderView shader);
  bool keeps_behaviour(const Pass& pass, ShaderView shader, uint64_t rewrites);
  void check_promises(const Pass& pass, const ssa::Shader& shader);
  void try_clone(const ssa::Shader& shader, std::span<const uint32_t> written);
  void try_round_trip(std::span<const uint32_t> written, std::span<const uint32_t> source);
  std::optional<Survey> survey(const Step& step, const alloc::Object& root, Swept swept = Swept::kNo);
  bool survey_once(const Step& step, const alloc::Object& root);
  void enter(std::string_view step);  // Findings and crashes are blamed on it from now on.
  bool holds(std::optional<Finding> finding);

  const CheckOptions& options_;
  CheckResult& result_;
  OwnershipOracle ownership_;
  FoldingOracle folding_;
  std::optional<BehaviourOracle> behaviour_;
  Survey latest_;              // Of the shader, after its latest pass.
  std::vector<Pass> history_;  // The passes that have changed it.
  std::string_view step_;
  bool has_finding_ = false;
  bool has_unconfirmed_change_ = false;
};

}  // namespace shakedown
