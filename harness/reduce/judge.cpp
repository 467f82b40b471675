#include "harness/reduce/judge.h"

#include <algorithm>
#include <cctype>

#include "harness/pass_runner.h"

namespace shakedown::reduce {
namespace {

// A message without the places in it, which move as a shader shrinks. Of a diagnostic, only its own line counts.
std::string gist_of(std::string_view message) {
  if (const size_t error = message.find("error: "); error != std::string_view::npos) {
    message = message.substr(error, message.find('\n', error) - error);
  }
  std::string gist;
  for (const char letter : message) {
    const bool is_in_place = gist.ends_with(':') || gist.ends_with("line ");
    if (!is_in_place || std::isdigit(static_cast<unsigned char>(letter)) == 0) gist += letter;
  }
  return gist;
}

// Almost any damage to a file makes it miss the result that it states, so there the signature is not enough.
bool is_about_stated_result(const Finding& finding) {
  return finding.oracle == "conformance" && finding.pass != kRoadsStep;
}

}  // namespace

Judge::Judge(const replay::Case& original) : finding_(*original.finding), roads_(original.load.roads) {
  use_settings_of(original);
  standing_ = standing_of(original.shader);
  if (is_wrongly_accepted()) glslang_complaint_ = glslang_complaint_about(original.shader);
}

void Judge::use_settings_of(const replay::Case& settings) {
  roads_ = settings.load.roads;
  trials_.use_settings_of(settings);
}

bool Judge::shows_bug(std::string_view shader, const std::optional<PassList>& passes) {
  ++count_;
  return std::ranges::any_of(trials_.run(shader, passes).findings, [&](const Finding& finding) {
    return finding.signature() == finding_.signature() &&
           (!is_about_stated_result(finding) || gist_of(finding.detail) == gist_of(finding_.detail));
  });
}

bool Judge::is_sound(std::string_view shader) {
  if (is_wrongly_accepted() && glslang_complaint_about(shader) != glslang_complaint_) return false;
  return standing_ == Standing::kRejected || standing_of(shader) >= standing_;
}

Judge::Standing Judge::standing_of(std::string_view shader) {
  switch (trials_.run_control(shader, roads_).verdict) {
    case Verdict::kPass: return Standing::kDefined;
    case Verdict::kFinding: return Standing::kUnknown;
    case Verdict::kInconclusive: return Standing::kUndefined;
    default: return Standing::kRejected;
  }
}

bool Judge::is_wrongly_accepted() const { return is_about_stated_result(finding_) && finding_.subject == "accepted"; }

std::string Judge::glslang_complaint_about(std::string_view shader) {
  const CheckResult result = trials_.run_control(shader, Roads::kGlslang);
  return result.verdict == Verdict::kInvalid ? gist_of(result.reason) : "";
}

}  // namespace shakedown::reduce
