// The vulkan target: a compute shader's buffers after a real dispatch, against the interpreter's.

#include "harness/against/driver.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "core/spirv/reader.h"
#include "harness/against/amber.h"
#include "harness/against/dispatch.h"
#include "harness/against/job.h"
#include "harness/against/liberties.h"
#include "harness/against/static_use.h"
#include "harness/load/instructions.h"
#include "harness/load/text.h"
#include "harness/load/tools.h"

namespace shakedown::against {
namespace {

// Those that Vulkan 1.2 has made core, or whose capabilities say all.
constexpr auto kCoreExtensions = std::to_array<std::string_view>({
    "SPV_EXT_descriptor_indexing",
    "SPV_KHR_8bit_storage",
    "SPV_KHR_16bit_storage",
    "SPV_KHR_float_controls",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_vulkan_memory_model",
});

// One invocation has no races. gl_WorkGroupSize keeps its value, as a plain constant.
Words with_one_invocation(const Words& module) {
  using spv::Op;
  const loading::Instructions instructions = loading::instructions_of(module);
  Words kept(module.begin(), module.begin() + loading::kHeaderWords);
  Words computes;
  for (size_t index = 0; index < instructions.size(); ++index) {
    const loading::Instruction& instruction = instructions[index];
    const Op opcode = instruction.opcode();
    if (opcode != Op::OpEntryPoint && index > 0 && instructions[index - 1].opcode() == Op::OpEntryPoint) {
      constexpr uint32_t kMode = 6U << spv::WordCountShift | std::to_underlying(Op::OpExecutionMode);
      for (const uint32_t function : computes) {
        kept.insert(kept.end(), {kMode, function, std::to_underlying(spv::ExecutionMode::LocalSize), 1, 1, 1});
      }
    }
    const auto has = [&](size_t at, auto value) { return instruction.word(at) == std::to_underlying(value); };
    if (opcode == Op::OpEntryPoint && has(1, spv::ExecutionModel::GLCompute) &&
        std::ranges::count(computes, instruction.word(2)) == 0) {
      computes.push_back(instruction.word(2));
    }
    const bool is_size_mode = (opcode == Op::OpExecutionMode && has(2, spv::ExecutionMode::LocalSize)) ||
                              (opcode == Op::OpExecutionModeId && has(2, spv::ExecutionMode::LocalSizeId));
    if (is_size_mode && std::ranges::count(computes, instruction.word(1)) != 0) continue;
    if (opcode == Op::OpDecorate && has(2, spv::Decoration::BuiltIn) && has(3, spv::BuiltIn::WorkgroupSize) &&
        !computes.empty())
      continue;
    kept.insert(kept.end(), instruction.words.begin(), instruction.words.end());
  }
  return kept;
}

// The headers have no table of names, and the disassembler has.
std::string capability_name(std::span<const uint32_t> module, const loading::Instruction& capability) {
  Words alone(module.begin(), module.begin() + loading::kHeaderWords);
  alone.insert(alone.end(), capability.words.begin(), capability.words.end());
  const std::string text = disassemble(alone);
  if (!text.contains("OpCapability ")) return std::to_string(capability.word(1));
  return std::string(loading::split(text, " \n").back());
}

void dispatch_entry_point(const Job& job, Driver& driver, const Words& for_reader, size_t index,
                          const std::string& name, Outcome& outcome) {
  CheckResult& result = outcome.result;
  const Expected<ssa::ShaderPtr> shader = spirv::read(for_reader, index);
  if (!shader) return result.reject(shader.error());
  if (const auto lack = driver.lack_for(outcome.given, **shader)) return result.worsen(Verdict::kUnsupported, *lack);
  undefine_negative_remainders(**shader);
  Dispatches dispatches(**shader, job.settings.options.behaviour);
  if (dispatches.runs.empty()) {
    result.cause = dispatches.cause;
    return result.worsen(Verdict::kInconclusive, dispatches.why_none);
  }

  protocol::Message request = {outcome.given, protocol::pack_text(name),
                               protocol::pack<protocol::Binding>(dispatches.bindings)};
  for (const Buffers& run : dispatches.runs) request.insert(request.end(), run.begin(), run.end());
  auto reply = driver.ask(request, job.limits());
  if (!reply) {
    outcome.amber = amber_script(outcome.given, name, dispatches.bindings, dispatches.runs, std::nullopt);
    return result.add(std::move(reply.error()), job.target.kind_name());
  }
  for (size_t run = 0; run < dispatches.runs.size(); ++run) {
    job.settings.options.announce(kCompareStep);
    const size_t count = dispatches.bindings.size();
    const std::optional<Mismatch> mismatch =
        dispatches.judge(run, std::span(*reply).subspan(run * count, count), result);
    if (!mismatch) continue;
    outcome.amber = amber_script(outcome.given, name, dispatches.bindings, {&dispatches.runs[run], 1}, mismatch);
    return result.add({"behaviour", "wrong-value", "", mismatch->detail}, job.target.kind_name());
  }
}

}  // namespace

Done Driver::open(const Target& target, const Limits& limits) {
  const auto path = program_of(target);
  if (!path) return std::unexpected(path.error());
  CommandLine words = target.words;
  words.insert(words.begin(), *path);
  if (Done started = program_.start(std::move(words), /*has_channel=*/true); !started) return started;
  // The limit on time is for a shader.
  if (const std::optional<Ending> ending = program_.wait({.on_wait = limits.on_wait})) {
    const std::optional<Finding> crash = crash_of(*ending, {});
    if (crash) return std::unexpected("the Vulkan driver does not start. " + crash->detail);
    const std::string said = ending->output.substr(0, ending->output.find_last_not_of('\n') + 1);
    return std::unexpected(said.empty() ? "the Vulkan driver does not start, and does not say why" : said);
  }
  const std::optional<protocol::Message> greeting = protocol::receive_message(program_.channel());
  if (!greeting || greeting->size() != 3 || std::span((*greeting)[1]).size_bytes() != sizeof(device)) {
    return std::unexpected(fmt::format("{} is not of this build", *path));
  }
  description = protocol::unpack_text((*greeting)[0]);
  device = protocol::unpack<protocol::Device>((*greeting)[1]).front();
  capabilities_ = (*greeting)[2];
  return {};
}

std::optional<std::string> Driver::lack_in_header(std::span<const uint32_t> module) const {
  if (module[loading::kVersionWord] > device.spirv_version) return "the device lacks this version of SPIR-V";
  for (const loading::Instruction& instruction : loading::instructions_of(module)) {
    if (instruction.opcode() == spv::Op::OpCapability && std::ranges::count(capabilities_, instruction.word(1)) == 0) {
      return fmt::format(
          "word {}: capability {}, which the device lacks, or which needs more than one invocation on buffers",
          instruction.offset, capability_name(module, instruction));
    }
    if (instruction.opcode() == spv::Op::OpExtension &&
        std::ranges::count(kCoreExtensions, instruction.string_at(1)) == 0) {
      return fmt::format("word {}: extension {}, on a driver", instruction.offset, instruction.string_at(1));
    }
  }
  if (device.has_any_layout == 0 &&
      !spvtools::SpirvTools(loading::kEnvironment).Validate(module.data(), module.size())) {
    return "the device lacks this layout of blocks";
  }
  return std::nullopt;
}

std::optional<std::string> Driver::lack_for(std::span<const uint32_t> module, const ssa::Shader& shader) const {
  if (shader.stage() != Stage::kCompute) return "a driver is given only compute shaders";
  return lack_in_header(module).or_else([&] { return lack_of_resources(shader, device); });
}

std::expected<protocol::Message, Finding> Driver::ask(const protocol::Message& request, const Limits& limits) {
  protocol::send_message(program_.channel(), request);  // If it has died, wait() finds that out.
  std::optional<Ending> ending = program_.wait(limits);
  std::string error = "it ends with no reply";
  if (!ending) {
    std::optional<protocol::Message> reply = protocol::receive_message(program_.channel());
    if (reply && !reply->empty()) {
      error = protocol::unpack_text(reply->front());
      reply->erase(reply->begin());
      const auto sent = std::span(request).subspan(std::min(request.size(), protocol::kPartsBeforeBuffers));
      if (error.empty() && std::ranges::equal(*reply, sent, {}, std::ranges::size, std::ranges::size)) {
        return std::move(*reply);
      }
    }
    shutdown(program_.channel(), SHUT_RDWR);
    while (!ending) {
      protocol::receive_message(program_.channel());
      ending = program_.wait(limits);
    }
  }
  return std::unexpected(
      crash_of(*ending, limits)
          .value_or(Finding{"crash", "error", error, fmt::format("The driver fails on a valid shader: {}.", error)}));
}

std::expected<Driver*, std::string> shared_driver(const Target& target, const Limits& limits) {
  static std::unique_ptr<Driver> driver;
  static CommandLine device;
  if (driver && driver->is_open() && device == target.words) return driver.get();
  driver = std::make_unique<Driver>();
  device = target.words;
  if (const Done opened = driver->open(target, limits); !opened) {
    driver.reset();
    return std::unexpected(opened.error());
  }
  return driver.get();
}

Outcome check_driver(const Job& job, const Words& module) {
  Outcome outcome = {.given = with_one_invocation(without_liberties(module))};
  const auto names = spirv::entry_point_names(outcome.given);
  if (!names) {
    outcome.result.reject(names.error());
    return outcome;
  }
  const Words for_reader = with_static_uses_listed(outcome.given);
  for (size_t index = 0; index < names->size() && outcome.result.findings.empty(); ++index) {
    if (const auto driver = shared_driver(job.target, job.limits())) {
      dispatch_entry_point(job, **driver, for_reader, index, (*names)[index], outcome);
    } else {
      outcome.result.worsen(Verdict::kUnsupported, driver.error());
    }
  }
  return outcome;
}

}  // namespace shakedown::against
