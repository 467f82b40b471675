#include "harness/check_file.h"

#include "harness/check_glsl.h"
#include "harness/pass_runner.h"
#include "harness/piglit/check_script.h"

namespace shakedown {
namespace {

bool is_about_conformance(const Finding& finding) { return finding.oracle == "conformance"; }

}  // namespace

CheckResult check_file(std::string_view path, std::string_view contents, const LoadOptions& load_options,
                       const CheckOptions& options) {
  options.announce(kLoadStep);
  CheckResult result;
  const alloc::Moment start;
  const Expected<Input> input = identify(path, contents, load_options);
  if (!input) {
    result.reject(input.error());
  } else if (input->kind == Input::Kind::kGlsl) {
    check_glsl(*input, load_options, options, result);
  } else if (input->kind == Input::Kind::kScript) {
    piglit::check_script(input->path, input->contents, load_options, options, result);
    if (!options.heed_expectations && std::erase_if(result.findings, is_about_conformance) > 0 &&
        result.findings.empty()) {
      result.settle();
    }
  } else if (const Expected<Words> words = load(*input, load_options)) {
    return check_module(*words, options);
  } else {
    result.reject(words.error());
  }
  std::optional<Finding> leak = check_nothing_left(start);
  if (leak && result.findings.empty()) result.add(std::move(*leak), kFreeStep);
  return result;
}

}  // namespace shakedown
