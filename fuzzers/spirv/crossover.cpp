// Grafts an expression of one module onto an operand of another. The graft takes its constants and its guards along.
// What it loaded, or got from a phi or a call, it gets from the values at hand in its new place.

#include <unordered_map>

#include "fuzzers/shaders.h"
#include "fuzzers/spirv/analysis.h"
#include "fuzzers/spirv/rewrite.h"

namespace shakedown::fuzz {
namespace spirv {
namespace {

constexpr int kMaxGraftDepth = 16;

class Graft {
 public:
  Graft(const Module& donor, const Analysis& analysis, Module& host, Expressions& expressions)
      : donor_(donor), analysis_(analysis), host_(host), expressions_(expressions) {}

  // 0 if a guard would be lost. `depth` counts the operations to take along, though guards are always taken whole.
  Id copy(Id id, int depth) {
    if (const auto found = copies_.find(id); found != copies_.end()) return found->second;
    const std::optional<Numeric> type = analysis_.type_of(id);
    if (!type || depth < -kMaxGraftDepth) return 0;
    copies_[id] = 0;  // An invalid module may have a cycle.
    const Id result = copy_definition(id, *type, depth);
    return copies_[id] = result;
  }

 private:
  Id copy_definition(Id id, Numeric type, int depth) {
    const std::optional<size_t> place = analysis_.place_of(id);
    if (!place) {
      const std::optional<Components> components = donor_.components(id);
      return components ? host_.constant(type, *components) : 0;
    }
    const bool is_guard = analysis_.is_guard(*place);
    const Id result = depth > 0 || is_guard ? copy_operation(donor_.functions[*place], type, depth) : 0;
    return result != 0 || is_guard ? result : expressions_.value(type, 0);
  }

  Id copy_operation(Instruction instruction, Numeric type, int depth) {
    if (!analysis_.is_arithmetic(instruction)) return 0;
    const std::span<const uint32_t> values = value_operands(instruction);
    for (const uint32_t& id : values) {
      const Id copied = copy(id, depth - 1);
      if (copied == 0) return 0;
      instruction.operands[&id - instruction.operands.data()] = copied;
    }
    // Only since SPIR-V 1.4 may one boolean choose between vectors.
    if (instruction.opcode == spv::OpSelect && !type.is_scalar() && host_.version() < donor_.version()) return 0;
    if (instruction.opcode == spv::OpExtInst) instruction.operands[0] = host_.glsl_instructions();
    return expressions_.emit(instruction.opcode, type, std::move(instruction.operands));
  }

  const Module& donor_;
  const Analysis& analysis_;
  Module& host_;
  Expressions& expressions_;
  std::unordered_map<Id, Id> copies_;
};

bool graft_expression(Module& host, const Module& donor, Swarm& swarm) {
  const Analysis of_host(host);
  const Analysis of_donor(donor);
  std::vector<Value> roots;
  for (size_t place = 0; place < donor.functions.size(); ++place) {
    const Instruction& instruction = donor.functions[place];
    const std::optional<Numeric> type = donor.numeric(instruction.type);
    if (type && of_donor.is_arithmetic(instruction) && !of_donor.is_loose(place)) {
      roots.push_back({instruction.result, *type});
    }
  }

  constexpr int kAttempts = 64;
  for (int attempt = 0; attempt < kAttempts && !roots.empty(); ++attempt) {
    const size_t place = swarm.below(host.functions.size());
    const Value root = swarm.pick(roots);
    const bool is_grafted =
        rewrite_operand(host, of_host, swarm, place, [&](Expressions& expressions, Value old) -> Id {
          if (old.type.base != root.type.base) return 0;
          const Id copied = Graft(donor, of_donor, host, expressions).copy(root.id, swarm.between(2, 5));
          return copied != 0 ? expressions.convert({copied, root.type}, old.type) : 0;
        });
    if (is_grafted) return true;
  }
  return false;
}

}  // namespace
}  // namespace spirv

std::optional<std::vector<uint32_t>> cross_spirv(std::span<const uint32_t> words, std::span<const uint32_t> donor,
                                                 uint64_t seed) {
  std::optional<spirv::Module> host = spirv::Module::parse(words);
  const std::optional<spirv::Module> giver = spirv::Module::parse(donor);
  if (!host || !giver || host->functions.empty() || giver->functions.empty()) return std::nullopt;
  Swarm swarm(seed);
  bool is_crossed = false;
  for (int count = swarm.between(1, 3); count > 0; --count) is_crossed |= spirv::graft_expression(*host, *giver, swarm);
  if (!is_crossed) return std::nullopt;
  host->remove_unused(spirv::is_pure);
  return host->words();
}

}  // namespace shakedown::fuzz
