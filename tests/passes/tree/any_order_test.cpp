// Every tree pass must be safe after any others. These put the richest seed shaders through them in random orders.

#include <array>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "core/tree/clone.h"
#include "harness/pass_runner.h"
#include "tests/support/trees.h"

namespace shakedown::test {
namespace {

constexpr auto kRichSeeds = std::to_array<std::pair<std::string_view, Stage>>({
    {"early_exits.comp", Stage::kCompute},
    {"sort.comp", Stage::kCompute},
    {"blur.frag", Stage::kFragment},
    {"frames.vert", Stage::kVertex},
});

tree::ShaderPtr compile_seed(std::string_view name, Stage stage) {
  std::ostringstream text;
  text << std::ifstream(SHAKEDOWN_SOURCE_DIR "/corpus/seeds/" + std::string(name)).rdbuf();
  return compile_tree(text.str(), {}, stage);
}

TEST(TreePasses, AreSafeInAnyOrderAndThenSettle) {
  PassList passes;
  for (const Pass& pass : all_passes()) {
    if (pass.on_tree != nullptr) passes.push_back(&pass);
  }
  std::mt19937 random(1);
  std::set<std::string> changed;
  for (const auto& [name, stage] : kRichSeeds) {
    const tree::ShaderPtr original = compile_seed(name, stage);
    for (int order = 0; order < 12; ++order) {
      const tree::ShaderPtr shader = tree::clone(*original);
      const CheckOptions options;
      CheckResult result;
      std::string history;
      {
        PassRunner runner(options, result);
        runner.start_from(*shader);
        for (int step = 0; step < 24; ++step) {
          const Pass& pass = *passes[random() % passes.size()];
          history.append(pass.name).append(",");
          if (runner.run(pass, *shader)) changed.emplace(pass.name);
        }
        runner.run(tree_schedule(std::nullopt), *shader);
      }
      ASSERT_TRUE(result.findings.empty()) << history << "\n" << result.findings.front().report(name);
      EXPECT_EQ(result.verdict, Verdict::kPass) << name << " " << history << result.reason;
    }
  }
  EXPECT_THAT(changed, testing::IsSupersetOf({"lower_vec_index_to_swizzle", "lower_vector_derefs",
                                              "lower_vector_insert", "lower_matrix_ops", "lower_jumps", "inline_calls",
                                              "fold_constants", "propagate_constants", "promote_constant_variables",
                                              "simplify_algebra", "simplify_ifs", "remove_dead_code", "unroll_loops"}));
}

}  // namespace
}  // namespace shakedown::test
