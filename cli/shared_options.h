// The options that several commands have. It is a header so that CLI11, which is slow to compile, is in one unit.

#pragma once

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/arguments.h"
#include "cli/option_values.h"
#include "harness/against/target.h"
#include "harness/named_faults.h"

namespace shakedown::cli {

// An error ends the parse, as one of CLI11's own does.
template <class Value>
Value accepted(const char* option, Parsed<Value> value) {
  if (!value) throw CLI::ValidationError(option, value.error());
  return std::move(*value);
}

class Command {
 public:
  Command(CLI::App& program, Arguments& arguments, ExitStatus (*function)(const Arguments&), const char* name,
          const char* description, const char* examples)
      : app_(*program.add_subcommand(name, description)), arguments_(arguments) {
    app_.footer(fmt::format("Examples:{}", examples));
    app_.callback([&arguments, function] { arguments.command = function; });
  }

  CLI::App* operator->() const { return &app_; }

  // It may be given several times, with one value each time.
  CLI::Option* repeated(const char* name, std::vector<std::string>& values, const char* type, const char* description) {
    return app_.add_option(name, values, description)->type_name(type)->allow_extra_args(false);
  }

  template <class Value>
  CLI::Option* parsed_into(std::optional<Value>& value, Parsed<Value> (*parse)(std::string_view), const char* name,
                           const char* type, const char* description) {
    return parsed(name, type, description,
                  [&value, parse, name](const std::string& text) { value = accepted(name, parse(text)); });
  }

  void one_file() { app_.add_option("FILE", arguments_.paths, "GLSL, .spv or .spvasm")->required()->expected(1); }

  void stage(const char* description) {
    parsed("--stage", "STAGE", description, [&load = arguments_.load](const std::string& name) {
      load.stage = find_stage(name);
    })->check(CLI::IsMember(std::vector<std::string>(kStageNames.begin(), kStageNames.end())));
  }

  void language_options() {
    stage("The stage of GLSL whose name does not say it");
    app_.add_flag_callback(
        "--no-validate", [&load = arguments_.load] { load.validate = false; },
        "Read SPIR-V without asking the validator first");
    parsed("--road", "ROAD", "Take GLSL through this front end only",
           [&load = arguments_.load](const std::string& name) {
             load.roads = name == "own" ? Roads::kOwn : Roads::kGlslang;
           })
        ->check(CLI::IsMember({"own", "glslang"}));
    repeated("-I", arguments_.load.include_folders, "DIR", "Look for #include files here");
    repeated("-D", arguments_.load.macros, "NAME[=VALUE]", "Define a macro");
  }

  void pass_options(const char* description) {
    parsed_into(arguments_.passes, parse_pass_list, "--passes", "a,b,c", description);
    repeated("--fault", arguments_.faults, "NAME", "Plant a fault, to see it found")
        ->delimiter(',')
        ->check([](const std::string& name) {
          const Done checked = name == "none" ? Done() : check_fault_names({&name, 1});
          return checked ? "" : checked.error();
        });
  }

  // It comes after the options that are about our own passes.
  void against(const char* description) {
    CLI::Option* option = parsed_into(arguments_.against, against::probe, "--against", "TARGET", description);
    for (const char* other : {"--passes", "--fault", "--folding", "--break", "--road"}) {
      if (CLI::Option* ours = app_.get_option_no_throw(other)) option->excludes(ours);
    }
  }

  void seed(const char* description) { parsed_into(arguments_.seed, parse_seed, "--seed", "N", description); }

  void input_options() {
    seed("Draws the shader's inputs (default 0)");
    parsed_into(arguments_.input, parse_words, "--input", "\"HEX HEX ...\"",
                "The 32-bit words of the buffer at set 0, binding 0");
  }

  // Those that override what a finding records.
  void case_options() {
    pass_options("In place of the recorded ones; or `none`");
    app_.get_option("--fault")->description("In place of the recorded ones; or `none`");
    input_options();
    app_.get_option("--seed")->description("In place of the recorded one");
  }

  void jobs() {
    app_.add_option("-j,--jobs", arguments_.jobs, "Processes to run at once (default: one for each core)")
        ->type_name("N")
        ->check(CLI::Range(1U, kMaxJobs).description(""));
  }

  void shard() {
    parsed_into(arguments_.shard, parse_shard, "--shard", "I/N",
                "This is machine I of N, from 1 (default: CI_NODE_INDEX/CI_NODE_TOTAL)");
  }

  void known() {
    app_.add_option("--known", arguments_.known, "Findings that do not fail the run: a signature and a note a line")
        ->type_name("FILE");
  }

  void seconds(const char* name, double& value, const char* description) {
    app_.add_option(name, value, description)
        ->type_name("SECONDS")
        ->check(CLI::Range(1e-3, kMaxSeconds).description(""));
  }

  void timeout() { seconds("--timeout", arguments_.timeout, "After which one pass has hung (default 60)"); }

 private:
  static constexpr unsigned kMaxJobs = 1024;
  static constexpr double kMaxSeconds = 1e8;

  CLI::Option* parsed(const char* name, const char* type, const char* description,
                      const std::function<void(const std::string&)>& parse) {
    return app_.add_option_function<std::string>(name, parse, description)->type_name(type);
  }

  CLI::App& app_;
  Arguments& arguments_;
};

}  // namespace shakedown::cli
