#include "fuzzers/targets.h"

#include <algorithm>
#include <utility>

#include "fuzzers/outside.h"
#include "harness/against/check.h"
#include "harness/campaign/fuzz_case.h"

namespace shakedown::fuzz {
namespace {

constexpr unsigned kFreshPercent = 50;
constexpr unsigned kFreshAlgebraPercent = 80;  // A fresh shader has twenty new shapes, and a mutant has one.
constexpr unsigned kRandomOrderPercent = 75;   // The standard pipeline takes several times as long.
constexpr unsigned kOrderMutationPercent = 20;
constexpr int kDrawsForOutside = 100;
constexpr int kLengthBeforeLastPass = 4;

size_t size_limit(const Language& language, std::string_view input) {
  return std::max(language.roomy_bytes, input.size() + (input.size() / 16));
}

}  // namespace

Target::Target(const TargetInfo& info, std::optional<against::Target> outside)
    : info_(info), outside_(std::move(outside)) {
  recipe_.suits_glslang = false;
  if ((info.reads & TargetInfo::kGlsl) != 0) languages_.push_back(&kGlsl);
  if ((info.reads & TargetInfo::kSpirv) != 0 && !(outside_ && outside_->compiles_glsl())) languages_.push_back(&kSpirv);
  if ((info.reads & TargetInfo::kScripts) != 0) languages_.push_back(&kScript);
  if (!info.pass().empty()) last_passes_ = {find_pass(info.pass())};
  if (info.name == "algebra") recipe_.focus = Recipe::Focus::kAlgebra;
  if (info.name == "folding") {
    recipe_.focus = Recipe::Focus::kConstants;
    last_passes_ = {find_pass("fold_constants"), find_pass("opt_constant_folding")};
  }
}

const Language& Target::language_of(std::string_view input) const {
  return campaign::is_spirv(input) && languages_.back() == &kSpirv ? kSpirv : *languages_.front();
}

PassList Target::fitted(PassList order, const Language& language, Random& random) const {
  if (last_passes_.empty() || (!order.empty() && std::ranges::count(last_passes_, order.back()) > 0)) return order;
  return ending_with(std::move(order),
                     language.start == Start::kSsa ? *last_passes_.back() : *random.pick(last_passes_));
}

std::optional<PassList> Target::draw_order(const Language& language, Random& random) const {
  if (!last_passes_.empty()) {
    return fitted(draw_pass_order(random, language.start, kLengthBeforeLastPass), language, random);
  }
  if (recipe_.focus == Recipe::Focus::kAlgebra) return draw_algebra_order(random, language.start);
  if (!random.percent(kRandomOrderPercent)) return std::nullopt;
  return draw_pass_order(random, language.start);
}

CheckOptions Target::options_for(std::string_view input) const {
  CheckOptions options = campaign::case_options(input);
  if (info_.is_raw) {
    options.passes = PassList();
  } else if (!last_passes_.empty()) {
    // A user's shader has no order, and one from another target's corpus has another.
    Random random(hash_text(input));
    const Language& language = language_of(input);
    options.passes = options.passes ? fitted(*options.passes, language, random) : draw_order(language, random);
  }
  return options;
}

bool Target::suits_outside(std::string_view input) const {
  return !outside_ || against::suits(*outside_, "shader." + std::string(campaign::extension_for(input)), input);
}

// A shader is far cheaper to make than to run, so one that asks for more than a device has is drawn again.
std::string Target::generate_for_outside(Random& random) const {
  const Recipe recipe = draw_outside_recipe(random, *outside_, recipe_.focus);
  const Language& language = *random.pick(languages_);
  for (int draws = 1;; ++draws) {
    std::string shader = language.generate(random.bits(), recipe);
    if (suits_outside(shader) || draws == kDrawsForOutside) return shader;
  }
}

std::string Target::generate(Random& random) const {
  if (outside_) return generate_for_outside(random);
  const Language& language = *random.pick(languages_);
  const std::string shader = language.generate(random.bits(), recipe_);
  return info_.is_raw ? shader : campaign::with_order(shader, draw_order(language, random));
}

std::string Target::mutate(std::string_view input, Random& random) const {
  const bool is_algebra = recipe_.focus == Recipe::Focus::kAlgebra;
  if (random.percent(is_algebra ? kFreshAlgebraPercent : kFreshPercent)) return generate(random);
  const Language& language = language_of(input);
  std::optional<PassList> order = campaign::order_in(input);
  const std::string original = campaign::with_order(input, std::nullopt);

  std::optional<std::string> mutant;
  if (!outside_ && !original.empty() && original != "\n" && random.percent(kOrderMutationPercent)) {
    mutant = original;
    if (order && random.percent(70)) {
      order = fitted(mutate_pass_order(random, language.start, std::move(*order)), language, random);
    } else {
      order = order ? draw_order(language, random) : fitted(draw_pass_order(random, language.start), language, random);
    }
  } else {
    // The standard pipeline reaches the most, so it would otherwise come to fill the corpus.
    if (!order && !outside_ && random.percent(50)) order = draw_order(language, random);
    for (int count = random.one_of({1, 1, 2, 4}); count > 0; --count) {
      std::optional<std::string> next = language.mutate(mutant ? *mutant : original, random.bits());
      if (next && next->size() <= size_limit(language, original)) mutant = std::move(next);
    }
  }
  return mutant && suits_outside(*mutant) ? campaign::with_order(*mutant, order) : generate(random);
}

std::optional<std::string> Target::vary(std::string_view input, Random& random) const {
  const std::optional<std::string> mutant =
      language_of(input).mutate(campaign::with_order(input, std::nullopt), random.bits());
  if (!mutant) return std::nullopt;
  return campaign::with_order(*mutant, campaign::order_in(input));
}

std::optional<std::string> Target::cross(std::string_view input, std::string_view donor, Random& random) const {
  const Language& language = language_of(input);
  if (&language != &language_of(donor)) return std::nullopt;
  const std::optional<std::string> child = language.cross(campaign::with_order(input, std::nullopt),
                                                          campaign::with_order(donor, std::nullopt), random.bits());
  if (!child || child->size() > size_limit(language, input) * 3 / 2 || input.size() > language.roomy_bytes)
    return std::nullopt;
  if (!suits_outside(*child)) return std::nullopt;
  return campaign::with_order(*child, campaign::order_in(random.percent(50) ? input : donor));
}

}  // namespace shakedown::fuzz
