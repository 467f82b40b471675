#include "harness/against/static_use.h"

#include <set>
#include <unordered_map>
#include <utility>

#include "harness/load/tools.h"
#include "harness/load/word_bytes.h"
#include "harness/reduce/spirv_module.h"

namespace shakedown::against {
namespace {

bool takes_from_device(const reduce::Instruction& instruction) {
  using enum spv::StorageClass;
  const spv::StorageClass storage{instruction.word(0)};
  return instruction.is(spv::Op::OpVariable) && storage != Function && storage != Private && storage != Input &&
         storage != Output;
}

std::set<reduce::Id> static_uses(const reduce::Module& module, const std::unordered_map<reduce::Id, size_t>& places,
                                 reduce::Id entry_function) {
  std::set<reduce::Id> seen = {entry_function};
  std::set<reduce::Id> variables;
  for (std::vector<reduce::Id> functions = {entry_function}; !functions.empty();) {
    size_t index = places.at(functions.back());
    functions.pop_back();
    for (const size_t end = module.end_of_function(index); index < end; ++index) {
      for (const auto [id, is_id] : module.code[index].operands) {
        if (!is_id || !places.contains(id) || !seen.insert(id).second) continue;
        if (module.code[places.at(id)].is(spv::Op::OpFunction)) {
          functions.push_back(id);
        } else {
          variables.insert(id);
        }
      }
    }
  }
  return variables;
}

}  // namespace

Words with_static_uses_listed(const Words& module) {
  constexpr uint32_t kVersionThatListsAll = 0x00010400;
  constexpr size_t kMostOperands = 0xfffe;
  if (module[loading::kVersionWord] >= kVersionThatListsAll) return module;
  std::optional<reduce::Module> parsed = reduce::Module::parse(bytes_of(module));
  if (!parsed) return module;

  std::unordered_map<reduce::Id, size_t> places;  // Of the functions, and of the variables that matter.
  for (size_t index = 0; index < parsed->code.size(); ++index) {
    const reduce::Instruction& instruction = parsed->code[index];
    if (instruction.is(spv::Op::OpFunction) || takes_from_device(instruction)) places[instruction.result] = index;
  }
  for (reduce::Instruction& entry_point : parsed->code) {
    if (!entry_point.is(spv::Op::OpEntryPoint)) continue;
    for (const reduce::Id variable : static_uses(*parsed, places, entry_point.word(1))) {
      if (entry_point.operands.size() < kMostOperands) entry_point.operands.push_back({variable});
    }
  }
  return words_of(parsed->bytes());
}

}  // namespace shakedown::against
