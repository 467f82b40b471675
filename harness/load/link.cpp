#include "harness/load/link.h"

#include <spirv-tools/linker.hpp>

#include "harness/load/tools.h"

namespace shakedown {

Expected<Words> link_modules(std::span<const Words> modules) {
  if (modules.size() == 1) return modules.front();

  loading::ToolError error;
  spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  context.SetMessageConsumer(loading::first_error_into(error));
  Words linked;
  if (spvtools::Link(context, {modules.begin(), modules.end()}, &linked) != SPV_SUCCESS) {
    return invalid("the modules cannot be linked: " + error.message);
  }
  return linked;
}

}  // namespace shakedown
