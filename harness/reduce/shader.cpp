#include "harness/reduce/shader.h"

#include <algorithm>
#include <utility>

#include "harness/load/languages.h"
#include "harness/load/word_bytes.h"
#include "harness/reduce/glsl.h"
#include "harness/reduce/pieces.h"
#include "harness/reduce/spirv.h"
#include "harness/reduce/spirv_module.h"

namespace shakedown::reduce {
namespace {

bool is_binary_shader(std::string_view path, std::string_view contents) {
  return path.ends_with(".spv") || loading::has_spirv_magic(contents);
}

// Leaving lines out may get rid of what kept the text from being parsed or tidied.
void shrink_text(Search& search, std::string_view path, const ShaderOptions& options) {
  do {
    if (!options.ignores_syntax && shrink_glsl(search, path, options.load)) return;
  } while (remove_lines(search) || remove_tokens(search));
}

}  // namespace

std::string reduce_shader(std::string_view path, std::string contents, Predicate predicate,
                          const ShaderOptions& options) {
  const bool is_binary = is_binary_shader(path, contents);
  const auto is_valid = [](std::string_view bytes) { return loading::load_binary(bytes, {}).has_value(); };
  const bool stays_valid = is_binary && !options.ignores_syntax && is_valid(contents);
  const auto holds = [&](std::string_view candidate) {
    if (stays_valid && !options.validates_last && !is_valid(candidate)) return false;
    if (!predicate(candidate) || (stays_valid && options.validates_last && !is_valid(candidate))) return false;
    if (options.on_improvement) options.on_improvement(candidate);
    return true;
  };
  Search search(std::move(contents), holds, options.should_stop);
  if (!is_binary) {
    shrink_text(search, path, options);
  } else if (stays_valid) {
    search.attempt(bytes_of(*loading::load_binary(search.best(), {})));  // In the host's byte order.
    shrink_spirv(search);
  } else {
    while (remove_words(search)) {
    }
  }
  return search.best();
}

Size size_of(std::string_view path, std::string_view contents) {
  if (!is_binary_shader(path, contents)) {
    const bool is_mid_line = !contents.empty() && !contents.ends_with('\n');
    return {static_cast<size_t>(std::ranges::count(contents, '\n')) + (is_mid_line ? 1 : 0), "line"};
  }
  const std::optional<Module> module = Module::parse(contents);
  return module ? Size{module->code.size(), "instruction"} : Size{contents.size() / sizeof(uint32_t), "word"};
}

}  // namespace shakedown::reduce
