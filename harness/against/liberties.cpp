#include "harness/against/liberties.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "harness/load/instructions.h"

namespace shakedown::against {
namespace {

constexpr auto kLiberties = std::to_array({spv::Decoration::RelaxedPrecision, spv::Decoration::NoSignedWrap,
                                           spv::Decoration::NoUnsignedWrap, spv::Decoration::FPFastMathMode});

bool decorates_with(const loading::Instruction& instruction, spv::Decoration kind) {
  const bool is_member = instruction.opcode() == spv::Op::OpMemberDecorate;
  return (is_member || instruction.opcode() == spv::Op::OpDecorate) &&
         instruction.word(is_member ? 3 : 2) == std::to_underlying(kind);
}

// The variables that have another at their set and binding.
std::set<uint32_t> sharers_of_bindings(const loading::Instructions& instructions) {
  std::map<uint32_t, uint32_t> sets;
  for (const loading::Instruction& instruction : instructions) {
    if (decorates_with(instruction, spv::Decoration::DescriptorSet)) sets[instruction.word(1)] = instruction.word(3);
  }
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> firsts;
  std::set<uint32_t> sharers;
  for (const loading::Instruction& instruction : instructions) {
    if (!decorates_with(instruction, spv::Decoration::Binding)) continue;
    const uint32_t variable = instruction.word(1);
    const uint32_t first = firsts.try_emplace({sets[variable], instruction.word(3)}, variable).first->second;
    if (first != variable) sharers.insert({first, variable});
  }
  return sharers;
}

}  // namespace

Words without_liberties(const Words& module) {
  const loading::Instructions instructions = loading::instructions_of(module);
  std::set<uint32_t> unmarked = sharers_of_bindings(instructions);
  const bool has_aliases = !unmarked.empty();
  for (const loading::Instruction& instruction : instructions) {
    if (decorates_with(instruction, spv::Decoration::Aliased)) unmarked.erase(instruction.word(1));
  }

  Words kept(module.begin(), module.begin() + loading::kHeaderWords);
  for (const loading::Instruction& instruction : instructions) {
    const auto is = [&](spv::Decoration kind) { return decorates_with(instruction, kind); };
    if (std::ranges::any_of(kLiberties, is) || (has_aliases && is(spv::Decoration::Restrict))) continue;
    if (is(spv::Decoration::Binding) && unmarked.erase(instruction.word(1)) != 0) {
      constexpr uint32_t kDecorate = 3U << spv::WordCountShift | std::to_underlying(spv::Op::OpDecorate);
      kept.insert(kept.end(), {kDecorate, instruction.word(1), std::to_underlying(spv::Decoration::Aliased)});
    }
    kept.insert(kept.end(), instruction.words.begin(), instruction.words.end());
  }
  return kept;
}

}  // namespace shakedown::against
