#include "harness/campaign/fuzz_case.h"

#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <utility>

#include "core/support/hash.h"
#include "harness/check_file.h"
#include "harness/load/instructions.h"
#include "harness/load/text.h"

namespace shakedown::campaign {
namespace {

constexpr std::string_view kStagePrefix = "// stage: ";
constexpr std::string_view kOrderPrefix = "passes: ";
constexpr std::string_view kOrderComment = "// passes: ";

constexpr unsigned kWantedRuns = 2;
constexpr unsigned kAttempts = 8;
constexpr uint64_t kStepBudget = 20'000;
constexpr std::chrono::seconds kOutsideTimeout(10);

// The bytes of an input that hold its order, or the empty place where one would go.
struct OrderPlace {
  size_t begin;
  size_t end;
  std::optional<std::string_view> names = {};
};

// At the end, so that no line moves.
OrderPlace place_in_text(std::string_view text) {
  const size_t begin = text.rfind(kOrderComment);
  if (begin == std::string_view::npos || (begin > 0 && text[begin - 1] != '\n')) return {text.size(), text.size()};
  const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
  return {begin, std::min(begin + line.size() + 1, text.size()), line.substr(kOrderComment.size())};
}

// Debug instructions come after these (SPIR-V 2.4, Logical Layout of a Module).
bool precedes_debug_section(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpCapability || opcode == OpExtension || opcode == OpExtInstImport || opcode == OpMemoryModel ||
         opcode == OpEntryPoint || opcode == OpExecutionMode || opcode == OpExecutionModeId;
}

std::optional<OrderPlace> place_in_module(std::string_view bytes) {
  for (size_t at = loading::kHeaderWords * sizeof(uint32_t); at + sizeof(uint32_t) <= bytes.size();) {
    uint32_t first_word = 0;
    std::memcpy(&first_word, &bytes[at], sizeof(first_word));
    const auto opcode = static_cast<spv::Op>(first_word & spv::OpCodeMask);
    const size_t size = (first_word >> spv::WordCountShift) * sizeof(uint32_t);
    if (size == 0 || at + size > bytes.size()) break;
    if (!precedes_debug_section(opcode)) {
      std::string_view text = bytes.substr(at, size).substr(sizeof(uint32_t));
      text = text.substr(0, text.find('\0'));
      if (opcode != spv::Op::OpSourceExtension || !text.starts_with(kOrderPrefix)) return OrderPlace{at, at};
      return OrderPlace{at, at + size, text.substr(kOrderPrefix.size())};
    }
    at += size;
  }
  return std::nullopt;
}

std::optional<OrderPlace> place_of_order(std::string_view input) {
  return is_spirv(input) ? place_in_module(input) : place_in_text(input);
}

std::string source_extension(std::string_view text) {
  const size_t words = (text.size() / sizeof(uint32_t)) + 2;
  const auto first_word =
      static_cast<uint32_t>(words << spv::WordCountShift | std::to_underlying(spv::Op::OpSourceExtension));
  std::string bytes(words * sizeof(uint32_t), '\0');
  std::memcpy(bytes.data(), &first_word, sizeof(first_word));
  return bytes.replace(sizeof(first_word), text.size(), text);
}

}  // namespace

bool is_spirv(std::string_view input) { return input.starts_with("\x03\x02\x23\x07"); }

std::string stage_comment(Stage stage) { return fmt::format("{}{}\n", kStagePrefix, name_of(stage)); }

std::optional<Stage> stage_in_comment(std::string_view glsl) {
  const size_t start = glsl.rfind(kStagePrefix);
  if (start == std::string_view::npos) return std::nullopt;
  return find_stage(glsl.substr(start + kStagePrefix.size(), kStageNames[0].size()));
}

std::string_view extension_for(std::string_view input) {
  if (is_spirv(input)) return "spv";
  if (input.starts_with("[require]") || input.contains("\n[require]")) return "shader_test";
  return name_of(stage_in_comment(input).value_or(Stage::kCompute));
}

std::optional<PassList> order_in(std::string_view input) {
  const std::optional<OrderPlace> place = place_of_order(input);
  if (!place || !place->names) return std::nullopt;
  PassList order;
  for (const std::string_view name : loading::split(*place->names, ", \r")) {
    if (const Pass* pass = find_pass(name); pass != nullptr && may_follow(order, *pass)) order.push_back(pass);
  }
  return order;
}

std::string with_order(std::string_view input, const std::optional<PassList>& order) {
  std::string result(input);
  const std::optional<OrderPlace> place = place_of_order(input);
  if (!place) return result;
  std::string written;
  if (order && is_spirv(input)) {
    written = source_extension(fmt::format("{}{}", kOrderPrefix, to_string(*order)));
  } else if (order) {
    const bool is_mid_line = place->begin > 0 && input[place->begin - 1] != '\n';
    written = fmt::format("{}{}{}\n", is_mid_line ? "\n" : "", kOrderComment, to_string(*order));
  }
  return result.replace(place->begin, place->end - place->begin, written);
}

CheckOptions case_options(std::string_view input) {
  const uint64_t hash = hash_combine(0, hash_text(input));
  return {.passes = order_in(input),
          .behaviour = {.seed = hash & 0xffff,
                        .wanted_runs = kWantedRuns,
                        .attempts = kAttempts,
                        .step_budget = kStepBudget},
          .validate_output = (hash >> 16) % 100 < kValidatedPercent,
          .heed_expectations = false};
}

LoadOptions self_contained() { return {.roads = Roads::kOwn, .included = std::vector<IncludedFile>()}; }

CheckResult check_fuzzed_module(std::string_view input, const CheckOptions& options) {
  CheckResult result = check_file("shader.spv", input, {.validate = false}, options);
  const bool has_finding = result.verdict == Verdict::kFinding;
  if (!has_finding && (!options.validate_output || result.verdict > Verdict::kInconclusive)) return result;
  if (has_finding && result.findings.front().oracle == "ownership") return result;

  // A module that breaks the rules of SPIR-V may be read as any nonsense, as long as memory is looked after.
  options.announce(kValidateStep);
  const Expected<Words> valid = load("shader.spv", input);
  return valid ? result : CheckResult{.verdict = verdict_of(valid.error()), .reason = valid.error().message};
}

replay::Case failing_case(const TargetInfo& target, std::string_view input, CheckOptions options,
                          std::vector<std::string> faults) {
  std::string_view extension = name_of(stage_in_comment(input).value_or(Stage::kCompute));
  if (target.reads == TargetInfo::kScripts) extension = "shader_test";
  if (target.reads == TargetInfo::kSpirv || is_spirv(input)) extension = "spv";
  LoadOptions load = self_contained();
  if (extension == "spv") {
    load.roads = Roads::kBoth;
    load.validate = false;
  }
  options.on_step = nullptr;
  return {.shader = std::string(input),
          .extension = std::string(extension),
          .load = std::move(load),
          .options = std::move(options),
          .faults = std::move(faults),
          .target = target.name};
}

replay::Case outside_case(const TargetInfo& target, std::string_view input, const replay::OutsideTarget& against) {
  replay::Case tried = failing_case(target, input, {.behaviour = {.step_budget = kStepBudget * kAttempts}}, {});
  tried.load.roads = Roads::kBoth;
  tried.load.validate = true;
  tried.timeout = kOutsideTimeout;
  tried.against = against;
  return tried;
}

}  // namespace shakedown::campaign
