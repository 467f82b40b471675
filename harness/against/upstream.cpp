#include "harness/against/upstream.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <utility>

#include "harness/against/check.h"
#include "harness/against/job.h"
#include "harness/against/signature.h"
#include "harness/load/tools.h"
#include "harness/load/word_bytes.h"
#include "harness/markup.h"

namespace shakedown::against {
namespace {

// Long enough for the passes before the one that hangs, or the command would stop at them.
constexpr std::chrono::milliseconds kTimeToSeeAHang(1000);

std::string folded_away(std::string_view title, std::string_view text) {
  return fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", title, markdown_block("", text));
}

std::string title_of(const Target& target, const Finding& finding) {
  const std::string culprit =
      finding.pass == target.kind_name() ? finding.pass : fmt::format("{} --{}", target.kind_name(), finding.pass);
  const Ingredients ingredients = ingredients_of(finding);
  const std::string_view what = finding.oracle == "behaviour"   ? "wrong result"
                                : finding.oracle == "structure" ? "invalid SPIR-V"
                                : finding.rule == "timeout"     ? "hang"
                                                                : "crash";
  return fmt::format("{}: {}{}{}", culprit, what, ingredients.empty() ? "" : " with ", fmt::join(ingredients, ", "));
}

// show.sh runs in its own folder, where the user's program and files are not.
CommandLine with_absolute_paths(CommandLine words) {
  for (std::string& word : words) {
    std::error_code ignored;
    const bool is_from_path = &word == &words.front() && !word.contains('/');
    const bool is_ours = std::filesystem::path(word).replace_extension() == "input" || word == "output.spv";
    if (is_from_path || is_ours || !std::filesystem::is_regular_file(word, ignored)) continue;
    word = std::filesystem::absolute(word, ignored);
  }
  return words;
}

std::string commands_for(const Outcome& outcome, const CommandLine& command, const Finding& finding) {
  if (!outcome.amber.empty()) {
    // Without -d, Amber does not start unless the validation layers are installed.
    return fmt::format("amber -d -v {} test.amber\n", outcome.amber.contains("TARGET_ENV spv1.6") ? "1.3" : "1.2");
  }
  std::string commands = join_words(command) + "\n";
  if (outcome.is_in_process) return commands;
  if (finding.oracle == "structure") commands += "spirv-val --scalar-block-layout output.spv\n";
  if (finding.oracle == "behaviour") commands += "spirv-dis output.spv\n";
  return commands;
}

}  // namespace

Done write_upstream_files(const std::string& folder, const replay::Case& reduced) {
  const Target target = parse_target(reduced.against->name).value();
  const Finding finding = signed_afresh(reduced);
  replay::Case hurried = reduced;
  if (finding.rule == "timeout") hurried.timeout = std::min(reduced.timeout, kTimeToSeeAHang);
  const Outcome outcome = examine(hurried);
  std::string commands = commands_for(outcome, outcome.command, finding);

  std::map<std::string, std::string> files;
  std::string report = fmt::format("# {}\n\n## Version\n\n{}\n## Shader\n\n", title_of(target, finding),
                                   markdown_block("", reduced.against->version));
  const Expected<Input> input = identify(reduced.file_name(), reduced.shader, reduced.load);
  const bool is_glsl = input && input->kind == Input::Kind::kGlsl;
  if (is_glsl) {
    const std::string name = fmt::format("input.{}", name_of(input->stage));
    files[name] = input->contents;
    report += fmt::format("`{}`:\n\n{}", name, markdown_block("glsl", input->contents));
    // A reduction that was cut short may have left them.
    for (const auto& [path, contents] : copies_of_includes(reduced.load)) {
      if (input->contents.contains("include") && files.emplace(path, contents).second)
        report += folded_away(path, contents);
    }
  }
  if (!outcome.amber.empty()) {
    files["test.amber"] = outcome.amber;
    report += folded_away("test.amber", outcome.amber);
  } else if (!outcome.given.empty()) {
    files["input.spv"] = bytes_of(outcome.given);
    files["input.spvasm"] = disassemble(outcome.given);
    report += is_glsl ? folded_away("input.spvasm, which is compiled from it", files["input.spvasm"])
                      : "`input.spvasm`:\n\n" + markdown_block("", files["input.spvasm"]);
    // A report that is pasted has no binary.
    commands = fmt::format("spirv-as --target-env spv1.{} input.spvasm -o input.spv\n{}",
                           outcome.given[loading::kVersionWord] >> 8 & 0xff, commands);
  }
  report += fmt::format("\n## Command\n\n{}\n## What happens\n\n{}", markdown_block("sh", commands),
                        markdown_block("", finding.detail));
  if (!outcome.made.empty()) report += folded_away("output.spv", disassemble(outcome.made));
  files["report.md"] = fmt::format("{}\n## The rule\n\n{}", report, broken_rules(finding, target.compiles_glsl()));
  files["show.sh"] = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n" +
                     commands_for(outcome, with_absolute_paths(outcome.command), finding);

  const std::filesystem::path upstream = std::filesystem::path(folder) / "upstream";
  std::error_code ignored;
  std::filesystem::remove_all(upstream, ignored);
  Done done;
  for (const auto& [name, contents] : files) {
    if (done) done = make_folder((upstream / name).parent_path());
    if (done) done = write_whole_file(upstream / name, contents);
  }
  using std::filesystem::perms;
  std::filesystem::permissions(upstream / "show.sh", perms::owner_exec | perms::group_exec | perms::others_exec,
                               std::filesystem::perm_options::add, ignored);
  return done;
}

}  // namespace shakedown::against
