// A random SPIR-V module: its types, its globals, and the signatures of its functions.

#include <array>

#include "fuzzers/shaders.h"
#include "fuzzers/spirv/block_order.h"
#include "fuzzers/spirv/function.h"
#include "fuzzers/spirv/layouts.h"

namespace shakedown::fuzz {
namespace spirv {
namespace {

Id draw_array(Module& module, Swarm& swarm, Id element, int most) {
  // Passes treat arrays differently past 16 elements, and initialisers past 1,024 scalars.
  const std::optional<Numeric> numeric = module.numeric(element);
  uint64_t length = swarm.between(1, most);
  if (numeric && swarm.percent(8)) length = swarm.one_of({8, 16, 17, 20});
  if (numeric && numeric->components == 4 && swarm.percent(2)) length = 257;
  const bool is_special = swarm.has(Feature::kSpecConstants) && swarm.percent(20);
  return module.declare(
      spv::OpTypeArray, 0,
      {element, is_special ? module.spec_constant(kUint, splat(length)) : module.constant(kUint, length)});
}

Id draw_type(Module& module, Swarm& swarm, int depth) {
  if (depth > 0 && swarm.has(Feature::kArrays) && swarm.percent(50)) {
    const Id element = draw_type(module, swarm, depth - swarm.between(1, 2));
    return draw_array(module, swarm, element, module.parts(element).size() > 8 ? 2 : 5);
  }
  if (depth > 0 && swarm.has(Feature::kStructs) && swarm.percent(50)) {
    Operands members(swarm.between(1, 3));
    for (Id& member : members) member = draw_type(module, swarm, depth - 1);
    return module.declare(spv::OpTypeStruct, 0, members);
  }
  if (swarm.has(Feature::kMatrices) && swarm.percent(35)) {
    const Id column = module.type(swarm.real().wide(swarm.between(2, 4)));
    return module.declare(spv::OpTypeMatrix, 0, {column, 2 + swarm.below(3)});
  }
  return module.type(swarm.numeric());
}

void add_private(Program& program) {
  Swarm& swarm = program.swarm;
  const Id type = swarm.pick(program.types);
  const bool is_shared = program.interface->stage() == Stage::kCompute && swarm.percent(25);
  const bool has_initializer = !is_shared && swarm.percent(80);
  const spv::StorageClass storage = is_shared ? spv::StorageClassWorkgroup : spv::StorageClassPrivate;
  const Id pointer = program.interface->global(storage, type, has_initializer ? program.constant_of(type) : 0);
  const bool is_table = has_initializer && swarm.percent(25);
  if (is_table && program.module.version() >= kSpirv14) program.module.decorate(pointer, spv::DecorationNonWritable);
  program.globals.push_back(
      {pointer, type, storage, is_table ? Variable::Access::kRead : Variable::Access::kBoth, !has_initializer});
}

void add_buffer(Program& program) {
  Swarm& swarm = program.swarm;
  Module& module = program.module;
  const bool is_uniform = swarm.percent(30);
  const bool ends_open = !is_uniform && swarm.percent(50);
  const std::array members = {swarm.pick(program.types), swarm.pick(program.types)};
  const std::optional<Id> type = lay_out_block(module, swarm, members, is_uniform, ends_open);
  if (!type) return;
  const spv::StorageClass storage = is_uniform ? spv::StorageClassUniform : spv::StorageClassStorageBuffer;
  const bool is_read_only = is_uniform || (!ends_open && swarm.percent(25));
  const Variable block = {program.interface->resource(storage, *type), *type, storage,
                          is_read_only ? Variable::Access::kRead : Variable::Access::kBoth};
  if (is_read_only && !is_uniform) module.decorate(block.pointer, spv::DecorationNonWritable);
  if (ends_open) {
    program.open_block = block;
    return;
  }
  program.globals.push_back(block);
  // Its plain twin, for copies between the two.
  if (swarm.percent(50)) program.types.push_back(module.declare(spv::OpTypeStruct, 0, {members[0], members[1]}));
}

void add_varying_array(Program& program) {
  Swarm& swarm = program.swarm;
  Module& module = program.module;
  const Stage stage = program.interface->stage();
  const bool is_input = stage != Stage::kTessellationControl && swarm.percent(50);
  const Numeric element = (swarm.has(Feature::kFloats) ? kFloat : kInt).wide(swarm.width());
  // A geometry shader has one for each vertex of its triangle.
  const Id type = module.array(module.type(element), 3);
  const spv::StorageClass storage = is_input ? spv::StorageClassInput : spv::StorageClassOutput;
  const Id pointer =
      program.interface->varying(storage, type, !is_input && swarm.percent(40) ? program.constant_of(type) : 0);
  if (pointer != 0)
    program.globals.push_back({pointer, type, storage, is_input ? Variable::Access::kRead : Variable::Access::kWrite});
}

void add_callee(Program& program) {
  using enum Parameter::Mode;
  Swarm& swarm = program.swarm;
  Callee callee = {program.module.new_id(), swarm.percent(75) ? swarm.pick(program.types) : 0};
  callee.may_alias = swarm.percent(30);
  for (int count = swarm.between(0, 3); count > 0; --count) {
    callee.parameters.push_back({swarm.pick(program.types), swarm.one_of({kValue, kValue, kOut, kInOut, kInOut})});
  }
  for (const Variable& global : program.globals) {
    if (callee.may_alias && global.storage == spv::StorageClassPrivate && global.access == Variable::Access::kBoth) {
      callee.parameters.push_back({global.type, kInOut, global.storage});
    }
  }
  FunctionWriter(program, callee, swarm.between(1, 5)).write_callee();
  program.callees.push_back(callee);
}

void add_declarations(Program& program) {
  Swarm& swarm = program.swarm;
  const auto repeat = [&](bool is_wanted, int most, void (*add)(Program&)) {
    for (int count = is_wanted ? swarm.between(1, most) : 0; count > 0; --count) add(program);
  };
  for (int count = swarm.between(1, 3); count > 0; --count) {
    program.types.push_back(draw_type(program.module, swarm, swarm.one_of({2, 2, 3})));
  }
  repeat(swarm.has(Feature::kLaidOutBlocks), 2, add_buffer);
  repeat(swarm.has(Feature::kGlobals), 2, add_private);
  repeat(swarm.has(Feature::kArrays) && program.interface->stage() != Stage::kCompute && swarm.percent(40), 2,
         add_varying_array);
  repeat(swarm.has(Feature::kCalls), swarm.one_of({1, 2, 3}), add_callee);
}

}  // namespace
}  // namespace spirv

std::vector<uint32_t> generate_spirv(uint64_t seed, const Recipe& recipe) {
  Random random(seed);
  const Theme theme = recipe.focus == Recipe::Focus::kAnything ? draw_theme(random) : Theme::kNone;
  Swarm swarm(random.bits(), theme);
  spirv::Module module(swarm.one_of({spirv::kSpirv13, spirv::kSpirv14, spirv::kSpirv15}));
  spirv::Interface interface(module, swarm, recipe.stage.value_or(swarm.stage()));
  spirv::Program program = {module, swarm, &interface};
  std::vector<spirv::Id> entry_points = {module.new_id()};
  if (recipe.focus == Recipe::Focus::kConstants) {
    spirv::FunctionWriter(program, {entry_points[0], 0}, swarm.between(12, 24)).write_constants();
  } else if (recipe.focus == Recipe::Focus::kExpressions) {
    spirv::FunctionWriter(program, {entry_points[0], 0}, swarm.between(20, 40)).write_expressions();
  } else if (recipe.focus == Recipe::Focus::kAlgebra) {
    spirv::FunctionWriter(program, {entry_points[0], 0}, swarm.between(12, 24)).write_algebra();
  } else {
    spirv::add_declarations(program);
    if (swarm.percent(2)) entry_points.push_back(module.new_id());
    for (const spirv::Id function : entry_points) {
      spirv::FunctionWriter(program, {function, 0}, swarm.between(2, swarm.one_of({6, 12}))).write_entry_point();
    }
    if (swarm.has(Feature::kOddBlocks) && swarm.percent(60)) spirv::shuffle_blocks(module, swarm);
  }
  interface.declare_entry_points(entry_points);
  return module.words();
}

}  // namespace shakedown::fuzz
