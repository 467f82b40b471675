#include "cli/dispatch.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <list>
#include <system_error>
#include <utility>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "fuzzers/hooks.h"
#include "harness/extensions.h"
#include "harness/named_faults.h"

namespace shakedown::cli {
namespace {

ExitStatus run_command(int argc, const char* const* argv) {
  const std::expected<Arguments, ExitStatus> arguments = parse_arguments(argc, argv);
  if (!arguments) return arguments.error();
  // These two plant a case's faults themselves, as the reducer also asks what the case does without them.
  const bool plants_its_own = arguments->command == reduce_finding || arguments->command == fuzz;
  const std::list<PlantedFault> faults = plant_faults(plants_its_own ? std::vector<std::string>() : arguments->faults);
  const ExitStatus status = arguments->command(*arguments);
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the output");
  return status;
}

}  // namespace

int dispatch(int argc, char** argv, Extensions extensions, Main fuzz_target) {
  std::signal(SIGCHLD, SIG_DFL);  // If our parent has it ignored, no child of ours leaves a status.
  if (const Done extended = extend(std::move(extensions)); !extended)
    return std::to_underlying(wrong_call(extended.error()));
  // Outside the `try`: an exception in a case is a crash, and its stack must still be there.
  if (shakedown::fuzz::target_in(std::span(argv, argc))) return fuzz_target(argc, argv);
  try {
    return std::to_underlying(run_command(argc, argv));
  } catch (const std::exception& error) {
    return std::to_underlying(wrong_call(error.what()));
  }
}

}  // namespace shakedown::cli
