#include "harness/reduce/spirv_tools.h"

#include <array>
#include <cstddef>
#include <functional>
#include <spirv-tools/libspirv.hpp>
#include <vector>

// SPIRV-Tools installs this library but not its header, so we declare the members that we call. One whose signature has
// changed fails to link. The object holds an enum, two std::functions and two vectors, which `room_` exceeds many
// times.
namespace spvtools::reduce {

class Reducer {  // NOLINT(misc-use-internal-linkage): the library defines it.
 public:
  explicit Reducer(spv_target_env environment);
  ~Reducer();
  Reducer(const Reducer&) = delete;
  Reducer& operator=(const Reducer&) = delete;

  void AddDefaultReductionPasses();
  void SetMessageConsumer(MessageConsumer consumer);
  void SetInterestingnessFunction(std::function<bool(const std::vector<uint32_t>&, uint32_t)> is_interesting);
  int Run(const std::vector<uint32_t>& in, std::vector<uint32_t>* out, spv_const_reducer_options options,
          spv_validator_options validator_options);

 private:
  [[maybe_unused]] alignas(std::max_align_t) std::array<std::byte, 1024> room_;
};

}  // namespace spvtools::reduce

namespace shakedown::reduce {

void run_tools_reducer(std::span<const uint32_t> words, uint32_t steps,
                       FunctionRef<bool(std::span<const uint32_t>)> take) {
  spvtools::reduce::Reducer reducer(SPV_ENV_UNIVERSAL_1_6);
  reducer.AddDefaultReductionPasses();
  reducer.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  reducer.SetInterestingnessFunction(
      [&](const std::vector<uint32_t>& variant, uint32_t step) { return step == 0 || take(variant); });
  spvtools::ReducerOptions options;
  options.set_step_limit(steps);
  const spvtools::ValidatorOptions validator_options;
  std::vector<uint32_t> last;
  reducer.Run({words.begin(), words.end()}, &last, options, validator_options);
}

}  // namespace shakedown::reduce
