#include "harness/against/signature.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_set>
#include <vector>

#include "harness/compile_file.h"
#include "harness/load/text.h"

namespace shakedown::against {
namespace {

using ssa::Op;

constexpr std::string_view kIngredientsMark = " |";

// These only carry a value to its place, or show it there, so they count only if a shader has nothing else.
constexpr auto kCarriers = std::to_array({Op::kMov, Op::kVec2, Op::kVec3, Op::kVec4, Op::kFloatToBits, Op::kBitsToFloat,
                                          Op::kSToS, Op::kUToU, Op::kFToF, Op::kSelect});

// Compilers handle each of these groups in one place, and most operations in one place for all widths.
constexpr auto kIntegerBounds = std::to_array({Op::kUMin, Op::kUMax, Op::kUClamp, Op::kSMin, Op::kSMax, Op::kSClamp});
constexpr auto kFloatBounds = std::to_array({Op::kFMin, Op::kFMax, Op::kFClamp, Op::kNMin, Op::kNMax, Op::kNClamp});

std::string ingredient_name(const ssa::Alu& alu) {
  if (std::ranges::count(kIntegerBounds, alu.op()) != 0) return "iminmax";
  if (std::ranges::count(kFloatBounds, alu.op()) != 0) return "fminmax";
  return std::string(alu.info().name);
}

struct Makeup {
  Makeup(const Input& input, LoadOptions options) {
    static const PassList kToValues =
        parse_pass_list("lower_initializers,lower_returns,inline_functions,lower_var_copies,lower_vars_to_ssa").value();
    options.roads = Roads::kBoth;
    const auto shaders = compile_to_ssa(input, options, kToValues);
    if (!shaders) return;
    for (const ssa::ShaderPtr& shader : *shaders) add(shader->entry_point());
  }

  void add(const ssa::Function& function) {
    if (!ssa::collect_constructs<ssa::If>(function.blocks()).empty()) constructs.insert("if");
    if (!ssa::collect_constructs<ssa::Loop>(function.blocks()).empty()) constructs.insert("loop");
    std::unordered_set<const ssa::Value*> constants;
    for (const ssa::Alu* alu : ssa::collect<ssa::Alu>(function.blocks())) {
      const bool is_constant = std::ranges::all_of(alu->operands(), [&](const ssa::Use& use) {
        return use.value().is<ssa::Constant>() || constants.contains(&use.value());
      });
      if (is_constant) constants.insert(alu);
      if (std::ranges::count(kCarriers, alu->op()) != 0) {
        if (alu->op() > Op::kVec4) carriers.insert(ingredient_name(*alu));
      } else if (is_constant) {
        folded.push_back(ingredient_name(*alu));
      } else {
        computed.insert(ingredient_name(*alu));
      }
    }
  }

  // A reduced shader keeps an operation on constants for the value that it gives, unless nothing uses that. So of
  // those only the last can be the culprit.
  Ingredients telling() const {
    if (!computed.empty()) return computed;
    return folded.empty() ? carriers : Ingredients{folded.back()};
  }

  Ingredients constructs;
  Ingredients computed;
  std::vector<std::string> folded;
  Ingredients carriers;
};

std::string_view kind_of(const Finding& finding) {
  return std::string_view(finding.subject).substr(0, finding.subject.rfind(kIngredientsMark));
}

}  // namespace

Ingredients ingredients_of(const Input& input, const LoadOptions& options) {
  Makeup makeup(input, options);
  Ingredients all(makeup.folded.begin(), makeup.folded.end());
  for (Ingredients* more : {&makeup.constructs, &makeup.computed, &makeup.carriers}) all.merge(*more);
  return all;
}

Ingredients ingredients_of(const Finding& finding) {
  Ingredients all;
  const std::string_view list = std::string_view(finding.subject).substr(kind_of(finding).size());
  for (const std::string_view name : loading::split(list, kIngredientsMark)) all.emplace(name);
  return all;
}

void sign(Finding& finding, const Target& target, const Input& input, const LoadOptions& options) {
  if (finding.subject.starts_with(kOutsideMark)) {
    const std::string_view kind = kind_of(finding);
    finding.subject = std::string(kind.substr(std::min(kOutsideMark.size() + 1, kind.size())));
  }
  const bool is_wrong = finding.oracle == "behaviour";
  const bool names_pass = target.kind == Target::Kind::kSpirvOpt;
  // An assertion or a sanitizer names a place in the target, and so does a pass with a complaint of the validator.
  const bool names_place =
      finding.rule == "assertion" || finding.rule == "sanitizer" || (names_pass && finding.oracle == "structure");
  Ingredients ingredients;
  if (!names_place) {
    const Makeup makeup(input, options);
    // In a pass on control flow, it is chance at which operation a wrong branch comes to light.
    if (!names_pass || makeup.constructs.empty()) ingredients = makeup.telling();
    ingredients.insert(makeup.constructs.begin(), makeup.constructs.end());
  }
  const std::string message = is_wrong || finding.subject.empty() ? "" : " " + finding.subject;
  finding.subject = fmt::format("{}{}{} {}", kOutsideMark, message, kIngredientsMark, fmt::join(ingredients, " "));
  if (ingredients.empty()) finding.subject.pop_back();
}

Finding signed_afresh(const replay::Case& failing) {
  Finding finding = *failing.finding;
  const Expected<Input> input = identify(failing.file_name(), failing.shader, failing.load);
  if (input) sign(finding, parse_target(failing.against->name).value(), *input, failing.load);
  return finding;
}

Finding signed_as_unreduced(Finding finding) {
  finding.subject = fmt::format("{}{} unreduced", kind_of(finding), kIngredientsMark);
  return finding;
}

bool is_unreduced(const Finding& finding) { return finding.subject == signed_as_unreduced(finding).subject; }

bool is_same_kind(const Finding& first, const Finding& second) {
  return first.oracle == second.oracle && first.rule == second.rule && first.pass == second.pass &&
         kind_of(first) == kind_of(second);
}

}  // namespace shakedown::against
