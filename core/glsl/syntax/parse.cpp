// The first half of the front end: text, then tokens, then a syntax tree.

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "core/glsl/front_end.h"
#include "core/glsl/syntax/parser.h"
#include "core/glsl/syntax/preprocessor.h"

namespace shakedown::glsl {

Expected<ast::UnitPtr> parse(const Source& source, const ParseOptions& options) {
  ast::UnitPtr unit = alloc::make_root<ast::Unit>(alloc::Site::current());
  try {
    const std::vector<syntax::Token> tokens = syntax::preprocess(*unit, source, options).tokens;
    // The other stages are checked at linking.
    if (options.stage == Stage::kCompute) {
      unit->language.require({430, 310, {Extension::ARB_compute_shader}}, tokens.front().location(),
                             "a compute shader");
    }
    syntax::Parser(*unit, tokens).translation_unit();
    return unit;
  } catch (Failure& failure) {
    const std::string_view missing = unit->missing_extension.view();
    if (missing.empty() || failure.rejection.kind != Rejection::Kind::kInvalid) {
      return std::unexpected(std::move(failure.rejection));
    }
    return unsupported(fmt::format("the extension {}, without which: {}", missing, failure.rejection.message));
  }
}

}  // namespace shakedown::glsl
