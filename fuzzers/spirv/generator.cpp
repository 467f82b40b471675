// A random SPIR-V module: its types, its globals, and the signatures of its functions.

#include "fuzzers/shaders.h"
#include "fuzzers/spirv/function.h"

namespace shakedown::fuzz {
namespace spirv {
namespace {

Id draw_type(Module& module, Swarm& swarm, int depth) {
  if (depth > 0 && swarm.has(Feature::kArrays) && swarm.percent(50)) {
    const Id element = draw_type(module, swarm, depth - swarm.between(1, 2));
    return module.declare(spv::OpTypeArray, 0, {element, module.constant(kUint, swarm.between(1, depth + 3))});
  }
  if (depth > 0 && swarm.has(Feature::kStructs) && swarm.percent(50)) {
    Operands members(swarm.between(1, 3));
    for (Id& member : members) member = draw_type(module, swarm, depth - 1);
    return module.declare(spv::OpTypeStruct, 0, members);
  }
  if (swarm.has(Feature::kMatrices) && swarm.percent(25)) {
    const Id column = module.type(swarm.real().wide(swarm.between(2, 4)));
    return module.declare(spv::OpTypeMatrix, 0, {column, 2 + swarm.below(2)});
  }
  return module.type(swarm.numeric());
}

void add_callee(Program& program) {
  Swarm& swarm = program.swarm;
  Callee callee = {program.module.new_id(), swarm.percent(75) ? swarm.pick(program.types) : 0};
  for (int count = swarm.between(0, 3); count > 0; --count) {
    using enum Parameter::Mode;
    callee.parameters.push_back({swarm.pick(program.types), swarm.one_of({kValue, kValue, kOut, kInOut})});
  }
  FunctionWriter(program, callee, swarm.between(1, 5)).write(/*is_entry_point=*/false);
  program.callees.push_back(callee);
}

}  // namespace
}  // namespace spirv

std::vector<uint32_t> generate_spirv(uint64_t seed, const Recipe& recipe) {
  Swarm swarm(seed);
  spirv::Module module(swarm.one_of({0x00010300, 0x00010500}));
  spirv::Program program = {module, swarm, spirv::Interface(module, swarm, recipe.stage.value_or(swarm.stage()))};
  program.has_only_constants = recipe.focus == Recipe::Focus::kConstants;
  for (int count = swarm.between(1, 3); count > 0; --count) program.types.push_back(spirv::draw_type(module, swarm, 2));
  for (int count = swarm.has(Feature::kGlobals) ? swarm.between(1, 2) : 0; count > 0; --count) {
    const spirv::Id type = swarm.pick(program.types);
    const spirv::Id pointer = program.interface.private_variable(type, program.constant_of(type));
    program.globals.push_back({pointer, type, spv::StorageClassPrivate});
  }
  for (int count = swarm.has(Feature::kCalls) ? swarm.between(1, 2) : 0; count > 0; --count) spirv::add_callee(program);

  const spirv::Callee entry_point = {module.new_id(), 0};
  spirv::FunctionWriter(program, entry_point, swarm.between(2, 12)).write(/*is_entry_point=*/true);
  program.interface.declare_entry_point(entry_point.function);
  return module.words();
}

}  // namespace shakedown::fuzz
