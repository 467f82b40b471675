// The steps of reading, in order:
//
//   module         cuts the words into instructions, and indexes ids, names and decorations
//   declarations   types, constants and global variables
//   environment    capabilities and execution modes
//   program        the functions that the entry point calls; for each of them:
//     flow_graph     its blocks, and what dominates what
//     outline        those as a tree of ifs and loops
//     function       the IR, with one file for each family of instructions

#include "core/spirv/reader.h"

#include "core/spirv/capacity.h"
#include "core/spirv/reader/environment.h"
#include "core/spirv/reader/program.h"

namespace shakedown::spirv {
namespace {

using namespace reader;

constexpr size_t kNameOperand = 2;

ssa::ShaderPtr read_entry_point(const Module& module, const Instruction& entry_point) {
  ssa::ShaderPtr shader = ssa::make_shader(stage_of(entry_point), entry_point.text(kNameOperand));
  Declarations declarations(module, *shader);
  read_environment(declarations, entry_point);
  Program program(declarations);
  for (const Id variable : entry_point.after_text(kNameOperand)) {
    if (!program.is_private_handle(variable)) declarations.global(variable);
  }
  program.read(entry_point[1]);
  if (const Expected<void> fits = check_capacity(*shader); !fits) decline("{}", fits.error().message);
  return shader;
}

}  // namespace

Expected<std::vector<std::string>> entry_point_names(std::span<const uint32_t> words) {
  try {
    const Module module(words);
    std::vector<std::string> names;
    for (const Instruction& entry_point : module.entry_points()) {
      entry_point.blamed_for([&] { names.emplace_back(entry_point.text(kNameOperand)); });
    }
    return names;
  } catch (const Failure& failure) {
    return std::unexpected(failure.rejection);
  }
}

Expected<ssa::ShaderPtr> read(std::span<const uint32_t> words, size_t entry_point) {
  try {
    const Module module(words);
    const Instructions entry_points = module.entry_points();
    if (entry_point >= entry_points.size()) {
      reject("there is no entry point {}: the module has {}", entry_point, entry_points.size());
    }
    return entry_points[entry_point].blamed_for([&] { return read_entry_point(module, entry_points[entry_point]); });
  } catch (const Failure& failure) {
    return std::unexpected(failure.rejection);
  }
}

}  // namespace shakedown::spirv
