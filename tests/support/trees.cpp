#include "tests/support/trees.h"

#include "harness/sampler_indices.h"
#include "oracles/interpreter/show.h"

namespace shakedown::test {

std::string error_of(std::string_view text, Stage stage) {
  const Expected<glsl::Compiled> compiled = checked_compile(text, {}, stage);
  if (!compiled) return compiled.error().message;
  const auto error = compiled->shader ? sampler_index_error(*compiled->shader) : compiled->link_error;
  return error ? error->message : "";
}

std::string words_after(const tree::ShaderPtr& shader, std::vector<uint32_t> input) {
  return interpreter::show_run(*shader, {.buffer = std::move(input)}).text;
}

}  // namespace shakedown::test
