// Shrinks a shader of any kind under any predicate. It knows nothing of findings, so it serves outside compilers too.

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "harness/load/load.h"
#include "harness/reduce/search.h"

namespace shakedown::reduce {

struct ShaderOptions {
  LoadOptions load = {};                   // The stage, the macros and the includes.
  std::function<bool()> should_stop = {};  // Asked between trials.
  std::function<void(std::string_view best)> on_improvement = {};

  // A valid module stays valid. The validator is asked before the predicate, unless that is cheaper and takes anything.
  bool validates_last = false;

  // For a shader that the parser, the assembler or the validator may not survive.
  bool ignores_syntax = false;
};

// `contents` satisfies the predicate, and so does the result. `path` is as in identify(). The biggest cuts come first.
std::string reduce_shader(std::string_view path, std::string contents, Predicate predicate,
                          const ShaderOptions& options = {});

struct Size {
  size_t count;
  std::string_view unit;  // "line", "instruction", or for a module that does not parse, "word".
};

Size size_of(std::string_view path, std::string_view contents);

}  // namespace shakedown::reduce
