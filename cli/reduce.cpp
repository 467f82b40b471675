// `shakedown reduce`

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>

#include "cli/case_options.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "harness/against/check.h"
#include "harness/against/shrink.h"
#include "harness/against/triage.h"
#include "harness/against/upstream.h"
#include "harness/findings.h"
#include "harness/interruptions.h"
#include "harness/markup.h"
#include "harness/plural.h"
#include "harness/reduce/case.h"
#include "harness/reduce/shader.h"
#include "harness/reduce/store.h"

namespace shakedown::cli {
namespace {

constexpr double kSecondsBetweenLines = 0.1;
constexpr double kSecondsBetweenSaves = 2;
constexpr size_t kLongestShown = 60;  // Lines or instructions.

struct ReductionJob {
  replay::Case original;
  replay::Case start;  // What an earlier run left, if that is still good.
  std::string folder;
};

// Why a reduction ended, for a script and for a person.
struct Ending {
  std::string_view name;
  std::string_view words;
};

reduce::Size size_of_case(const replay::Case& measured) {
  return reduce::size_of(measured.file_name(), measured.shader);
}

std::string describe_case(const replay::Case& described) {
  const reduce::Size size = size_of_case(described);
  if (described.against) return count_of(size.count, size.unit);
  const std::optional<PassList>& passes = described.options.passes;
  return fmt::format("{} and {}", count_of(size.count, size.unit),
                     !passes ? "the standard pipeline" : count_of(passes->size(), "pass"));
}

// Another outside target makes it another finding.
std::expected<replay::Case, replay::LoadError> load_with_options(const std::string& path, const Arguments& arguments) {
  auto loaded = replay::load_case(path);
  if (!loaded) return loaded;
  override_recorded(arguments, *loaded);
  if (arguments.against) {
    if (!loaded->against || loaded->against->name != arguments.against->name) loaded->finding.reset();
    loaded->against = arguments.against;
  } else if (loaded->against && !replay::obstacle_to(*loaded)) {
    loaded->against = against::probe(loaded->against->name).value_or(*loaded->against);
  }
  return loaded;
}

// What an earlier run left in the folder, if it is of the same bug and still shows it. Otherwise the original.
replay::Case starting_point(const std::string& folder, const replay::Case& original) {
  std::optional<replay::Case> earlier = reduce::load_reduced(folder);
  if (!earlier || !earlier->finding || earlier->finding->signature() != original.finding->signature()) return original;
  if (earlier->shader.size() > original.shader.size()) return original;  // The folder has had a smaller one since.
  if (earlier->against && original.against && earlier->against->name == original.against->name) {
    earlier->against = original.against;  // With the user's consent.
  }
  return reduce::confirm(std::move(*earlier)).value_or(original);
}

// A case that has no folder yet is given one, as `check --out` would.
std::expected<ReductionJob, std::string> find_job(const std::string& path, const Arguments& arguments,
                                                  const reduce::CaseOptions& options) {
  const std::string& out = arguments.out;
  namespace fs = std::filesystem;
  if (std::error_code ignored; fs::is_directory(fs::path(path) / "findings", ignored)) {
    return std::unexpected(fmt::format("{} is a campaign; name one finding's folder in its findings/", path));
  }
  const auto loaded = load_with_options(path, arguments);
  if (!loaded) return std::unexpected(loaded.error().message);
  const auto original = reduce::confirm(*loaded);
  if (!original) return std::unexpected(fmt::format("cannot reduce {}: {}", path, original.error()));
  ReductionJob job = {*original, *original, path};
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  if (!loaded->finding && against::blames_target(*original->finding)) {
    // Its folder is named for its reduced shader.
    const auto saved = against::reduce_and_save(out.empty() ? "out" : out, *original, options);
    if (!saved) return std::unexpected(saved.error());
    job.folder = saved->folder;
    job.original.finding->subject = saved->subject;
    job.start = starting_point(job.folder, job.original);
  } else if (!loaded->finding || !out.empty()) {
    const std::string home = out.empty() ? "out" : out;
    const Done asked = question_kept_case(home, *original->finding);
    const auto saved = asked ? save_finding(home, *original->finding, *original) : std::unexpected(asked.error());
    if (!saved) return std::unexpected(saved.error());
    job.folder = saved->folder;
  } else if (!is_folder) {
    job.folder = (fs::path(".") / path).parent_path().lexically_normal();
  } else {
    job.start = starting_point(path, job.original);
  }
  return job;
}

Ending ending_of(const reduce::Reduction& reduction) {
  using enum reduce::Reduction::End;
  if (reduction.end == kNothingLeft) return {"done", "no edit that is left keeps the bug"};
  if (reduction.end == kShaderBeyondJudging) {
    return {"beyond-judging", "the shader is as it was, since only its author can say what makes it illegal"};
  }
  if (reduction.end == kUnsteady)
    return {"unsteady", "the smallest case did not fail again by itself, so this is an earlier one"};
  if (Interruptions::arrived != 0) return {"interrupted", "interrupted; run it again to go on from here"};
  return {"time", "the time is up; run it again to go on from here"};
}

void print_reduced_shader(const replay::Case& reduced, const std::string& file) {
  if (size_of_case(reduced).count > kLongestShown) return;
  const std::string text = reduced.extension == "spv" ? read_whole_file(file + "asm").value_or("") : reduced.shader;
  const auto is_printable = [](unsigned char letter) { return letter >= ' ' || letter == '\n' || letter == '\t'; };
  if (std::ranges::all_of(text, is_printable)) fmt::print("{}{}\n", text, text.ends_with('\n') ? "" : "\n");
}

void print_reduction_json(const ReductionJob& job, const reduce::Reduction& reduction, const std::string& file,
                          const std::string& kept, double seconds) {
  using json = nlohmann::ordered_json;
  const std::optional<PassList>& passes = reduction.best.options.passes;
  const json line = {{"file", file},
                     {"signature", job.original.finding->signature()},
                     {"unit", size_of_case(reduction.best).unit},
                     {"original_size", size_of_case(job.original).count},
                     {"size", size_of_case(reduction.best).count},
                     {"passes", passes ? json(names_of(*passes)) : json()},
                     {"trials", reduction.trials},
                     {"seconds", seconds},
                     {"stopped", ending_of(reduction).name},
                     {"kept", kept.empty() ? json() : json(kept)}};
  fmt::print("{}", json_line(line));
}

}  // namespace

ExitStatus reduce_finding(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const auto seconds = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); };
  // In `reduce --keep FINDING`, the option has taken the finding for its folder.
  std::optional<std::string> regressions = arguments.keep;
  if (arguments.paths.empty() && regressions.value_or("").empty()) return wrong_call("reduce needs a FINDING");
  const std::string path = arguments.paths.empty() ? std::exchange(*regressions, "") : arguments.paths.front();
  if (regressions == "") {
    regressions = reduce::find_regressions_folder();
    if (!regressions) return wrong_call("there is no corpus/regressions here or above; name a folder with --keep DIR");
  }
  const Interruptions interruptions;
  const auto should_stop = [&] {
    return Interruptions::arrived != 0 || (arguments.reduce_time > 0 && seconds() > arguments.reduce_time);
  };
  const auto job = find_job(path, arguments, {should_stop});
  if (!job) return wrong_call(job.error());
  // A folder that cannot be written is better known now.
  if (const auto saved = reduce::save_reduced(job->folder, job->start); !saved) return wrong_call(saved.error());

  const ProgressLine progress;
  double last_line = 0;
  double last_save = 0;
  const auto show = [&](const reduce::Reduction& so_far) {
    if (seconds() - last_line < kSecondsBetweenLines) return;
    last_line = seconds();
    progress.show(fmt::format("{}, after {} in {:.0f} s", describe_case(so_far.best), count_of(so_far.trials, "trial"),
                              last_line));
    if (last_line - last_save < kSecondsBetweenSaves) return;
    last_save = last_line;
    std::ignore = reduce::save_reduced(job->folder, so_far.best);  // The last save reports any error.
  };
  const reduce::Reduction reduction =
      (job->start.against ? against::shrink : reduce::reduce_case)(job->start, {should_stop, show});
  progress.clear();

  const auto file = reduce::save_reduced(job->folder, reduction.best);
  if (!file) return wrong_call(file.error());
  const bool has_upstream = against::blames_target(*reduction.best.finding);
  if (const Done written = has_upstream ? against::write_upstream_files(job->folder, reduction.best) : Done(); !written)
    return wrong_call(written.error());
  const auto kept = regressions ? reduce::keep_case(*regressions, reduction.best) : "";
  if (!kept) return wrong_call(kept.error());
  if (arguments.json) {
    print_reduction_json(*job, reduction, *file, *kept, seconds());
    return ExitStatus::kClean;
  }
  fmt::print("{}\n", reduction.best.finding->report(*file));
  print_reduced_shader(reduction.best, *file);
  fmt::print("reduced: from {} to {}, by {} in {:.1f} s\n", describe_case(job->original), describe_case(reduction.best),
             count_of(reduction.trials, "trial"), seconds());
  fmt::print("stopped: {}\n", ending_of(reduction).words);
  if (has_upstream) fmt::print("report:  {}\n", (std::filesystem::path(job->folder) / "upstream/report.md").string());
  if (!kept->empty()) fmt::print("kept:    {}\n", *kept);
  fmt::print("check:   {}\nreplay:  {}\n", replay::check_command(*file, reduction.best),
             replay::repro_command(*file, reduction.best));
  return ExitStatus::kClean;
}

}  // namespace shakedown::cli
