// `shakedown generate`

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "fuzzers/languages.h"
#include "harness/campaign/fuzz_case.h"
#include "harness/plural.h"
#include "harness/whole_file.h"

namespace shakedown::cli {

ExitStatus generate(const Arguments& arguments) {
  if (const Done made = make_folder(arguments.out); !made) return wrong_call(made.error());
  const shakedown::fuzz::Language& language =
      arguments.language == shakedown::fuzz::kSpirv.name ? shakedown::fuzz::kSpirv : shakedown::fuzz::kGlsl;
  const uint64_t seed = arguments.seed.value_or(0);
  const ProgressLine progress;
  for (uint64_t index = 0; index < arguments.count; ++index) {
    const std::string shader =
        language.generate(hash_combine(hash_combine(0, seed), index), {.stage = arguments.load.stage});
    const std::string path = fmt::format("{}/{}-{:05}.{}", arguments.out, seed, index, campaign::extension_for(shader));
    if (const Done written = write_whole_file(path, shader); !written) return wrong_call(written.error());
    progress.show(fmt::format("{}/{} written", index + 1, arguments.count));
  }
  progress.clear();
  fmt::print("{} in {}\n", count_of(arguments.count, "shader"), arguments.out);
  return ExitStatus::kClean;
}

}  // namespace shakedown::cli
