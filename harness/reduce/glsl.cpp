// Every candidate is the best text with some byte ranges replaced. It is parsed and printed again before it is tried,
// which tidies it, and saves the trial if it is no GLSL or no simpler.

#include "harness/reduce/glsl.h"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include "core/glsl/syntax/preprocessor.h"
#include "harness/load/glsl_source.h"
#include "harness/load/text.h"
#include "harness/reduce/glsl_edits.h"
#include "harness/reduce/glsl_print.h"

namespace shakedown::reduce {
namespace {

struct GlslShrinker {
  GlslEdits (*list)(const Outline&);
  Pace pace;
};

// From the biggest cuts to the smallest.
constexpr auto kGlslShrinkers = std::to_array<GlslShrinker>({
    {statement_removals, Pace::kHalving},
    {statement_unwrappings, Pace::kOneByOne},
    {literal_replacements, Pace::kOneByOne},
    {function_inlinings, Pace::kOneByOne},
    {operand_replacements, Pace::kOneByOne},
    {variable_inlinings, Pace::kOneByOne},
    {signature_cuts, Pace::kOneByOne},
    {type_cuts, Pace::kOneByOne},
    {qualifier_removals, Pace::kOneByOne},
});

// An extension that we know and that the unit lacks was named in a part that is skipped.
bool is_in_force(std::span<const std::string_view> directive, const glsl::Language& language) {
  if (directive.size() < 2) return false;
  if (directive[0] != "extension") return directive[0] == "version" || directive[0] == "pragma";
  return std::ranges::none_of(glsl::all_extensions(), [&](const glsl::ExtensionInfo& info) {
    return info.name == directive[1] && !language.has(info.extension);
  });
}

// What preprocessing does not use up: the directives that choose the language, and a [config] comment.
std::string preamble_of(const ast::Unit& unit) {
  std::string preamble;
  bool is_in_config = false;
  for (const glsl::SourceFile& file : unit.files) {
    for (std::string_view line : loading::split(file.text.view(), "\n")) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
      is_in_config = is_in_config || line.contains("[config]");
      if (is_in_config) {
        preamble.append("// ").append(line.substr(std::min(line.find_first_not_of(" \t/*"), line.size()))) += '\n';
        is_in_config = !line.contains("[end config]");
      } else if (line.starts_with('#') && is_in_force(loading::split(line, "# \t:"), unit.language)) {
        line = line.substr(0, line.find('/'));
        preamble.append(line.substr(0, line.find_last_not_of(" \t") + 1)) += '\n';
      }
    }
  }
  return preamble;
}

// A text that stands alone, with its tree.
struct GlslForm {
  explicit GlslForm(ast::UnitPtr parsed) : unit(std::move(parsed)), outline(*unit) {}

  // Edits must lower this. A name weighs more than any literal, since it keeps a declaration alive.
  auto cost() const {
    const auto names = std::ranges::count_if(outline.expressions, [](const Outline::Expression& expression) {
      return expression.node->kind == ast::Expression::Kind::kName;
    });
    const std::string_view text = outline.text();
    return std::tuple(std::ranges::count(text, '\n'), names, text.size(), text);
  }

  ast::UnitPtr unit;
  Outline outline;
};

class GlslReduction {
 public:
  GlslReduction(Search& search, Stage stage, glsl::Flavour flavour) : search_(search), options_{stage, flavour} {}

  bool start(const Input& input, const LoadOptions& load_options) {
    const glsl::Source source = {input.path, input.contents};
    const glsl::ParseOptions options = parse_options(options_.stage, options_.flavour, load_options);
    if (!glsl::parse(source, options)) return false;
    const ast::UnitPtr unit = alloc::make_root<ast::Unit>(alloc::Site::current());
    const std::vector<glsl::syntax::Token> tokens =
        glsl::syntax::preprocess(*unit, source, parse_options(options_.stage, options_.flavour, load_options)).tokens;
    std::string text = preamble_of(*unit);
    for (const glsl::syntax::Token& token : tokens) text.append(token.text()) += ' ';
    form_ = tidied(text);
    return form_ && (form_->outline.text() == search_.best() || search_.attempt(std::string(form_->outline.text())));
  }

  void run() {
    for (bool has_shrunk = true; has_shrunk;) {
      has_shrunk = remove_unused();
      for (const GlslShrinker& shrinker : kGlslShrinkers) {
        if (!apply(shrinker)) continue;
        has_shrunk = true;
        remove_unused();
      }
    }
  }

 private:
  ast::UnitPtr parse(std::string text) const {
    Expected<ast::UnitPtr> unit = glsl::parse({"", std::move(text)}, options_);
    return unit && !(*unit)->declarations.empty() ? std::move(*unit) : nullptr;
  }

  std::optional<GlslForm> tidied(const std::string& text) const {
    ast::UnitPtr unit = parse(text + '\n');
    if (!unit) return std::nullopt;
    const size_t first_line = text.rfind('\n', unit->declarations.first()->begin) + 1;
    unit = parse(text.substr(0, first_line) + print_declarations(*unit));
    return unit ? std::optional(GlslForm(std::move(unit))) : std::nullopt;
  }

  bool attempt(std::span<const GlslEdit> edits) {
    GlslEdit splices;
    for (const GlslEdit& edit : edits) splices.insert(splices.end(), edit.begin(), edit.end());
    std::string text = spliced(search_.best(), std::move(splices), 0, search_.best().size());
    if (text == search_.best() || !drafts_.insert(std::hash<std::string>()(text)).second) return false;
    std::optional<GlslForm> form = tidied(text);
    if (!form || form->cost() >= form_->cost() || !search_.attempt(std::string(form->outline.text()))) return false;
    form_ = std::move(form);
    return true;
  }

  bool apply(const GlslShrinker& shrinker) {
    GlslEdits edits;
    return try_edits(
        shrinker.pace, [&] { return search_.is_stopped(); },
        [&] { return (edits = shrinker.list(form_->outline)).size(); },
        [&](size_t first, size_t size) { return attempt(std::span(edits).subspan(first, size)); });
  }

  bool remove_unused() {
    bool has_shrunk = false;
    while (apply({unused_removals, Pace::kHalving})) has_shrunk = true;
    return has_shrunk;
  }

  Search& search_;
  glsl::ParseOptions options_;
  std::optional<GlslForm> form_;       // Of the search's best text.
  std::unordered_set<size_t> drafts_;  // The hashes of the texts that have been parsed.
};

}  // namespace

std::string spliced(std::string_view text, GlslEdit splices, size_t begin, size_t end) {
  std::ranges::sort(splices, {},
                    [](const Splice& splice) { return std::tuple(splice.begin, ~splice.end, splice.text.size()); });
  std::string result;
  for (const Splice& splice : splices) {
    if (splice.begin < begin || splice.end > end) continue;
    result.append(text.substr(begin, splice.begin - begin)).append(splice.text);
    begin = splice.end;
  }
  return result.append(text.substr(begin, end - begin));
}

bool shrink_glsl(Search& search, std::string_view path, const LoadOptions& options) {
  const Expected<Input> input = identify(path, search.best(), options);
  if (!input || input->kind != Input::Kind::kGlsl) return false;
  for (const glsl::Flavour flavour : {glsl::Flavour::kVulkan, glsl::Flavour::kOpenGl}) {
    GlslReduction reduction(search, input->stage, flavour);
    if (!reduction.start(*input, options)) continue;
    reduction.run();
    return true;
  }
  return false;
}

}  // namespace shakedown::reduce
