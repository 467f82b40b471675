// Every command, with its options and its help.

#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <algorithm>
#include <cstdlib>
#include <memory>
#include <thread>

#include "cli/commands.h"
#include "cli/commit.h"
#include "cli/help.h"
#include "cli/option_values.h"
#include "cli/shared_options.h"
#include "harness/extensions.h"

namespace shakedown::cli {
namespace {

constexpr unsigned kMaxGenerated = 100'000'000;

constexpr const char* kOutsideTargets =
    "In place of our passes: spirv-opt[:FLAGS], glslang[:FLAGS], vulkan[:DEVICE] or cmd:COMMAND";

constexpr const char* kExitStatuses = R"(Exit status:
  0  nothing found
  1  a finding
  2  a wrong call, or a path that cannot be read or written
  3  no finding, but an input was invalid or unsupported
  125  repro cannot judge)";

// GitLab sets both in a job that has `parallel`, and only the total in any other.
std::optional<Shard> shard_of_ci_job() {
  const char* const index = std::getenv("CI_NODE_INDEX");
  const char* const count = std::getenv("CI_NODE_TOTAL");
  if (index == nullptr || count == nullptr || *index == '\0') return std::nullopt;
  return accepted("CI_NODE_INDEX/CI_NODE_TOTAL", parse_shard(fmt::format("{}/{}", index, count)));
}

void add_check(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, check, "check", "Run shaders through the passes, with every oracle on", R"(
  shakedown check shaders/
  shakedown check piglit/tests/spec/glsl-1.30
  shakedown check loop.comp --passes lower_vars_to_ssa,opt_loop_unroll
  shakedown check loop.comp --fault phi-source-on-shader --out out
  shakedown check shaders/ --against 'spirv-opt:--ssa-rewrite --ccp'
  shakedown check --folding)");
  command->add_option("PATH", arguments.paths, "Shaders, or folders of them");
  command->add_flag("--folding", arguments.folding, "Also try the constant folder on every operation and size");
  command.pass_options("In place of the standard pipeline; or `none`");
  command.input_options();
  command.language_options();
  command.jobs();
  command.timeout();
  command
      ->add_option("--expect", arguments.expected_signature,
                   "Exit with 0 only on this finding, as a reducer's test must")
      ->type_name("SIGNATURE");
  command.against(kOutsideTargets);
  command->add_option("--out", arguments.out, "Save each finding, and the counts for `report`, under this folder")
      ->type_name("DIR");
  command->add_flag("--json", arguments.json, "Print one object a line for each input");
}

void add_run(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, run, "run", "Interpret a shader and print what it writes", R"(
  shakedown run light.frag --seed 7
  shakedown run sum.comp --input "00000064 00000000")");
  command.one_file();
  command.pass_options("Run these first (default: none)");
  command.input_options();
  command.language_options();
}

void add_compile(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, compile, "compile", "Print the IR, or write SPIR-V, after the passes", R"(
  shakedown compile loop.comp --emit tree --passes inline_calls,unroll_loops
  shakedown compile loop.comp --emit ssa --passes lower_vars_to_ssa
  shakedown compile loop.comp --emit owners --passes unroll_loops
  shakedown compile light.frag --emit spirv -o light.spv)");
  command.one_file();
  command->add_option("--emit", arguments.emit, "What to write (default ssa)")
      ->check(CLI::IsMember({"tree", "ssa", "spirv", "owners"}));
  command->add_option("-o,--out", arguments.out, "In place of standard output")->type_name("FILE");
  command.pass_options("In place of the standard pipeline; or `none`");
  command.language_options();
}

void add_generate(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, generate, "generate", "Write random valid shaders", R"(
  shakedown generate --language glsl --count 100 --out shaders
  shakedown generate --language spirv --stage comp --seed 7 --out shaders)");
  command->add_option("--language", arguments.language, "What they are written in")
      ->required()
      ->check(CLI::IsMember({"glsl", "spirv"}));
  command->add_option("--out", arguments.out, "The folder to write to")->type_name("DIR")->required();
  command->add_option("--count", arguments.count, "How many (default 1)")
      ->type_name("N")
      ->check(CLI::Range(0U, kMaxGenerated).description(""));
  command.seed("The same seed gives the same shaders (default 0)");
  command.stage("Only this stage");
}

void add_fuzz(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, fuzz, "fuzz", "Check generated and mutated shaders for a time", R"(
  shakedown fuzz --time 600 --out out
  shakedown fuzz --corpus my-shaders/ --target spirv
  shakedown fuzz --target pass:opt_loop_unroll
  shakedown fuzz --against vulkan
  shakedown fuzz --shard 2/4 --known ci/known-findings.txt --out shard-2
  shakedown fuzz --fault fold-smod-as-srem --stop-at-first)");
  command.seconds("--time", arguments.time, "How long to go on (default 60)");
  command->add_option("--out", arguments.out, "The campaign's folder, new or resumed (default out)")->type_name("DIR");
  command
      .repeated("--target", arguments.targets, "NAME",
                "One from `list targets`, or `all` (default: spirv,glsl,folding,algebra)")
      ->delimiter(',');
  command.repeated("--corpus", arguments.corpus_folders, "DIR", "Shaders to start from; they are only read");
  command->add_flag("--stop-at-first", arguments.stop_at_first, "End at the first new finding, and do not reduce it");
  command.known();
  command.shard();
  command.pass_options("In place of the standard pipeline and of random orders");
  command.against(kOutsideTargets);
  command.seed("Seeds the fuzzers (default: drawn afresh)");
  command.jobs();
  command->add_flag("--json", arguments.json, "Print the summary as one object");
}

void add_merge(CLI::App& program, Arguments& arguments) {
  const Command command(program, arguments, merge, "merge", "Join the corpora, findings and counts of campaigns", R"(
  shakedown merge shard-* --out night)");
  command->add_option("DIR", arguments.paths, "Campaigns' folders, in any order; they are only read")->required();
  command->add_option("--out", arguments.out, "The folder to add them to")->type_name("DIR")->required();
}

void add_report(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, report_on, "report", "Write report.html, junit.xml and summary.md into a folder",
                  R"(
  shakedown report night --known ci/known-findings.txt
  shakedown check shaders/ --out checked; shakedown report checked

Exit status: 1 if there is a new finding; otherwise 2 if a run failed or ran no case; otherwise 0.)");
  command->add_option("DIR", arguments.paths, "From `fuzz`, `merge` or `check --out`")->required()->expected(1);
  command.known();
  command->add_flag("--json", arguments.json, "Print the verdict as one object");
}

void add_repro(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, repro, "repro", "Replay findings, and show the IR across the guilty pass", R"(
  shakedown repro out/findings/ownership-wrong-owner-lower_vars_to_ssa-5e1c
  shakedown repro out --fault none
  shakedown repro crash-0123abcd --break
  git bisect run sh -c 'ci/build release || exit 125; build/release/shakedown repro ~/finding'

Exit status: 1 if it fails, in the same way or another; 0 if it is gone; 125 if this build cannot judge.)");
  command->add_option("FINDING", arguments.paths, "A finding's folder, a folder of them, or a libFuzzer artifact")
      ->required();
  command.case_options();
  command->add_flag("--break", arguments.breaks, "Stop in a debugger just before the guilty pass");
  command.against("An outside target, in place of the recorded one");
  command->add_flag("--json", arguments.json, "Print one object a line for each case");
}

void add_lifetimes(CLI::App& program, Arguments& arguments) {
  CLI::App& group = *program.add_subcommand("lifetimes", "Record, compare and draw who owns what, and for how long");
  group.require_subcommand(1);

  Command record(group, arguments, record_lifetimes, "record", "Follow every block of some shaders through the passes",
                 R"(
  shakedown lifetimes record corpus -o old.json
  shakedown lifetimes record corpus --fault trial-constants-on-shader -o new.json)");
  record->add_option("PATH", arguments.paths, "Shaders, or folders of them")->required();
  record->add_option("-o,--out", arguments.out, "The record; `-` for standard output")->type_name("FILE")->required();
  record.pass_options("In place of the standard pipeline; or `none`");
  record.language_options();
  record.jobs();
  record.timeout();

  Command diff(group, arguments, diff_lifetimes, "diff", "Compare two records; exit 1 on a regression", R"(
  shakedown lifetimes diff old.json new.json
  shakedown lifetimes diff old.json new.json --tolerance 0 --markdown)");
  const auto add_path = [&arguments](const std::string& path) { arguments.paths.push_back(path); };
  diff->add_option_function<std::string>("OLD", add_path, "The record from before the change")->required();
  diff->add_option_function<std::string>("NEW", add_path, "The record from after it")->required();
  diff.parsed_into(arguments.tolerance, parse_percentage, "--tolerance", "PERCENT",
                   "By which a figure may grow (default 5)");
  CLI::Option* json = diff->add_flag("--json", arguments.json, "Print one object");
  diff->add_flag("--markdown", arguments.markdown, "Print a table for a pull request")->excludes(json);

  const Command show(group, arguments, show_lifetimes, "show", "Print a record's tables, or draw it", R"(
  shakedown lifetimes show old.json | less -S
  shakedown lifetimes show old.json --html -o lifetimes.html)");
  show->add_option("FILE", arguments.paths, "A record")->required()->expected(1);
  show->add_flag("--html", arguments.html, "Write one self-contained page");
  show->add_option("-o,--out", arguments.out, "In place of standard output")->type_name("FILE");

  group.footer(R"(Examples:
  shakedown lifetimes record corpus -o old.json
  shakedown lifetimes diff old.json new.json
  shakedown lifetimes show new.json --html -o lifetimes.html)");
}

void add_reduce(CLI::App& program, Arguments& arguments) {
  Command command(program, arguments, reduce_finding, "reduce", "Shrink a finding's shader, passes and inputs", R"(
  shakedown reduce out/findings/ownership-wrong-owner-lower_vars_to_ssa-5e1c
  shakedown reduce crash-0123abcd --time 30
  shakedown reduce out/findings/ownership-wrong-owner-lower_vars_to_ssa-5e1c --keep)");
  command->add_option("FINDING", arguments.paths, "A finding's folder, a libFuzzer artifact or a shader")->expected(1);
  command.seconds("--time", arguments.reduce_time, "Stop after this long, with the best so far");
  command
      ->add_option_function<std::string>(
          "--keep", [&arguments](const std::string& folder) { arguments.keep = folder; },
          "Add the result to corpus/regressions, or to this folder")
      ->type_name("[DIR]")
      ->expected(0, 1);
  command.case_options();
  command.against("An outside target, in place of the recorded one");
  command->add_option("--out", arguments.out, "Where a case with no folder gets one (default out)")->type_name("DIR");
  command->add_flag("--json", arguments.json, "Print the summary as one object");
}

void add_list(CLI::App& program, Arguments& arguments) {
  const Command command(program, arguments, list, "list", "Name the passes, targets, faults or oracles", R"(
  shakedown list passes)");
  command->add_option("WHAT", arguments.topic)
      ->required()
      ->check(CLI::IsMember({"passes", "targets", "faults", "oracles"}));
  command->add_flag("--json", arguments.json, "Print one object a line for each");
}

}  // namespace

std::expected<Arguments, ExitStatus> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  arguments.jobs = std::max(1U, std::thread::hardware_concurrency());
  CLI::App program("Tests and fuzzes shader-compiler passes, and names the one at fault.", program_name());
  program.set_version_flag("--version", fmt::format("shakedown {} ({})", SHAKEDOWN_VERSION, kCommit));
  program.formatter(std::make_shared<Help>());
  program.failure_message(describe_wrong_call);
  program.require_subcommand(0, 1);
  for (const auto add : {add_check, add_run, add_compile, add_generate, add_fuzz, add_merge, add_report, add_repro,
                         add_reduce, add_lifetimes, add_list})
    add(program, arguments);
  program.footer(fmt::format(R"(Examples:
  shakedown check shaders/
  shakedown fuzz --time 600 --out out
  shakedown check --help

{})",
                             kExitStatuses));
  try {
    program.parse(argc, argv);
    if (arguments.command == fuzz && !arguments.shard) arguments.shard = shard_of_ci_job();
  } catch (const CLI::ParseError& error) {
    return std::unexpected(program.exit(error) == 0 ? ExitStatus::kClean : ExitStatus::kWrongCall);
  }
  if (arguments.command == nullptr) {
    fmt::print(stderr, "{}", program.help());
    return std::unexpected(ExitStatus::kWrongCall);
  }
  arguments.names_faults = !arguments.faults.empty();
  std::erase(arguments.faults, "none");
  return arguments;
}

}  // namespace shakedown::cli
