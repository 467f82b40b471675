#include "harness/check_glsl.h"

#include <fmt/core.h>

#include <array>

#include "harness/load/glsl_source.h"
#include "harness/own_road.h"
#include "harness/pass_runner.h"
#include "harness/piglit/config.h"
#include "harness/road_excuses.h"

namespace shakedown {
namespace {

// A larger module of glslang's is read, checked and compared, but only our own road takes the shader through the
// passes.
constexpr size_t kMostWordsThroughPassesTwice = 1U << 17;

class GlslCheck {
 public:
  GlslCheck(const Input& input, const LoadOptions& load_options, const CheckOptions& options, CheckResult& result)
      : input_(input), load_options_(load_options), options_(options), result_(result) {}

  void without_config() {
    if (load_options_.roads == Roads::kGlslang) return take_glslang_road_alone(std::nullopt);
    const Expected<Journey> journey = in_either_flavour([&](glsl::Flavour flavour) { return take_own_road(flavour); });
    if (result_.verdict == Verdict::kFinding) return;
    if (!journey) return on_rejection(journey.error());
    if (journey->link_error) return result_.reject(rejection_of(*journey->link_error));
    take_glslang_road_too(*journey->first);
  }

  // piglit's tests are OpenGL's.
  void with_config(const piglit::Config& config) {
    const Expected<Journey> journey = take_own_road(glsl::Flavour::kOpenGl);
    if (result_.verdict == Verdict::kFinding) return;
    if (!journey && journey.error().kind == Rejection::Kind::kUnsupported) {
      // Without our front end, nothing can say whether it is rejected for the right reason.
      return config.must_compile ? on_rejection(journey.error()) : result_.reject(journey.error());
    }
    std::optional<std::string> error;
    if (!journey) error = journey.error().message;
    if (journey && journey->link_error && config.check_link) error = journey->link_error->message;

    const std::string_view task = config.check_link ? "compile and link" : "compile";
    if (error && config.must_compile) {
      return unexpected_result("rejected", fmt::format("The file says that it must {}, and yet:\n{}", task, *error));
    }
    if (!error && !config.must_compile) {
      return unexpected_result("accepted", fmt::format("The file says that it must not {}, and yet it does.", task));
    }
    if (journey && journey->first) take_glslang_road_too(*journey->first);
    // Such a shader is written to be compiled, not run, and it has had the result that it asks for.
    if (result_.verdict == Verdict::kInconclusive) result_.settle();
  }

 private:
  Expected<Journey> take_own_road(glsl::Flavour flavour) {
    flavour_ = flavour;
    const glsl::Source source = {input_.path, input_.contents};
    Expected<Journey> journey =
        check_own_road({&source, 1}, parse_options(input_.stage, flavour, load_options_), options_, result_);
    if (journey && journey->first) result_.roads = {"own"};
    return journey;
  }

  void unexpected_result(std::string subject, std::string detail) {
    result_.add({"conformance", "compile-result", std::move(subject), std::move(detail)}, kFrontEndStep);
  }

  void on_rejection(const Rejection& rejection) {
    const bool has_other_road = rejection.kind == Rejection::Kind::kUnsupported && !is_past_a_limit(rejection) &&
                                load_options_.roads != Roads::kOwn;
    has_other_road ? take_glslang_road_alone(rejection) : result_.reject(rejection);
  }

  void take_glslang_road_alone(const std::optional<Rejection>& ours) {
    options_.announce(kLoadStep);
    const Expected<Words> words = load(input_, for_glslang_alone(load_options_));
    if (words) {
      const auto [verdict, reason] = check_glslang_module(*words, options_);
      return result_.worsen(verdict, reason);
    }
    // Where glslang lacks the feature too, it is ours that names it.
    const bool is_beyond_both =
        ours && words.error().kind == Rejection::Kind::kUnsupported && !names_a_limit(words.error());
    result_.reject(is_beyond_both ? *ours : words.error());
  }

  void take_glslang_road_too(const tree::Shader& ours) {
    if (load_options_.roads == Roads::kOwn || is_too_large_for_glslang(ours)) return;
    options_.announce(kLoadStep);
    const Expected<Words> words = load(input_, load_options_);
    if (!words) return;
    CheckOptions options = options_;
    if (words->size() > kMostWordsThroughPassesTwice && result_.verdict != Verdict::kUnsupported)
      options.passes.emplace();
    const Verdict verdict = check_glslang_module(*words, options).first;
    if (verdict == Verdict::kFinding) return;
    if (verdict == Verdict::kPass && result_.verdict == Verdict::kUnsupported) result_.settle();
    compare_roads_with_excuses({input_, load_options_, flavour_}, ours, *words, options_, result_);
  }

  std::pair<Verdict, std::string> check_glslang_module(const Words& words, const CheckOptions& options) {
    CheckResult theirs = check_module(words, options);
    if (theirs.verdict != Verdict::kInvalid && theirs.verdict != Verdict::kUnsupported) {
      result_.roads.emplace_back("glslang");
    }
    for (Finding& finding : theirs.findings) finding.detail.insert(0, "On the road through glslang:\n");
    std::pair outcome(theirs.verdict, theirs.reason);
    result_.absorb(std::move(theirs));
    return outcome;
  }

  const Input& input_;
  const LoadOptions& load_options_;
  const CheckOptions& options_;
  CheckResult& result_;
  glsl::Flavour flavour_ = glsl::Flavour::kVulkan;  // The last that our road took.
};

}  // namespace

void check_glsl(const Input& input, const LoadOptions& load_options, const CheckOptions& options, CheckResult& result) {
  GlslCheck check(input, load_options, options, result);
  if (!options.heed_expectations || load_options.roads == Roads::kGlslang) return check.without_config();
  const Expected<std::optional<piglit::Config>> config = piglit::find_config(input.path, input.contents);
  if (!config) return result.reject(config.error());
  config->has_value() ? check.with_config(**config) : check.without_config();
}

}  // namespace shakedown
