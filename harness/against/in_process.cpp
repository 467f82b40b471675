// A target that is a function of this program. If it crashes, so does the process, which is always a child: whoever
// watches that makes the finding, and blames the step that has the target's name.

#include <filesystem>
#include <utility>

#include "harness/against/job.h"
#include "harness/extensions.h"

namespace shakedown::against {

Outcome check_in_process(const Job& job, const Words& module) {
  const InProcessTarget& target = *find_in_process_target(job.target.name());
  Outcome outcome = {
      .command = {std::filesystem::read_symlink("/proc/self/exe"), "check", "--against", target.name, "input.spv"},
      .given = module,
      .is_in_process = true};
  job.settings.options.announce(target.name);
  InProcessTarget::Result made = target.transform(module);
  job.settings.options.announce(kCompareStep);
  if (!made) {
    outcome.result.worsen(Verdict::kUnsupported, target.name + " refuses it: " + made.error());
  } else if (made->empty()) {
    outcome.result.add(invalid_output("it succeeds, and gives no module"), target.name);
  } else {
    outcome.made = std::move(*made);
  }
  job.compare(outcome);
  return outcome;
}

}  // namespace shakedown::against
