// SPIRV-Tools' reducer rebuilds and validates the module for every step, and leaves globals, stores and calls alone. So
// our own edits make the big cuts, and it comes last.

#include "harness/reduce/spirv.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "harness/load/word_bytes.h"
#include "harness/reduce/spirv_edits.h"
#include "harness/reduce/spirv_tools.h"

namespace shakedown::reduce {
namespace {

constexpr uint32_t kToolsSteps = 300;

// What becomes of the code that an edit leaves without a use. A bug may well be in such code.
enum class Orphans : bool { kKept, kRemoved };

struct SpirvShrinker {
  SpirvEdits (*list)(const Module&);
  Pace pace;
  Orphans orphans = Orphans::kRemoved;
};

// From the biggest cuts to the smallest.
constexpr auto kSpirvShrinkers = std::to_array<SpirvShrinker>({
    {effect_removals, Pace::kHalving},
    {branch_cuts, Pace::kOneByOne},
    {effect_removals, Pace::kHalving, Orphans::kKept},
    {branch_cuts, Pace::kOneByOne, Orphans::kKept},
    {call_cuts, Pace::kOneByOne},
    {block_merges, Pace::kOneByOne},
    {value_replacements, Pace::kOneByOne},
    {member_removals, Pace::kOneByOne},
    {preamble_removals, Pace::kHalving},
});

// Edits must lower this.
auto cost_of(const Module& module) {
  size_t ids = 0;
  size_t others_than_bitcasts = 0;
  for (const Instruction& instruction : module.code) {
    ids += std::ranges::count(instruction.operands, true, &Operand::is_id);
    others_than_bitcasts += instruction.is(spv::Op::OpBitcast) ? 0 : 1;
  }
  return std::tuple(module.code.size(), ids, others_than_bitcasts);
}

class SpirvReduction {
 public:
  SpirvReduction(Search& search, Module module)
      : search_(search), module_(std::move(module)), dead_(module_.dead_results()) {}

  void run() {
    do {
      while (run_own_edits()) {
      }
    } while (!search_.is_stopped() && run_tools());
  }

 private:
  bool attempt(Module module, Orphans orphans) {
    module.compact();
    if (orphans == Orphans::kRemoved) {
      const std::unordered_set<Id> dead_before(dead_.begin(), dead_.end());
      std::vector<Id> dead = module.dead_results();
      std::erase_if(dead, [&](Id id) { return dead_before.contains(id); });
      module.remove_unless_needed(dead);
    }
    if (cost_of(module) >= cost_of(module_) || !search_.attempt(module.bytes())) return false;
    module_ = std::move(module);
    dead_ = module_.dead_results();
    return true;
  }

  bool apply(const SpirvShrinker& shrinker) {
    SpirvEdits edits;
    return try_edits(
        shrinker.pace, [&] { return search_.is_stopped(); }, [&] { return (edits = shrinker.list(module_)).size(); },
        [&](size_t first, size_t size) {
          Module copy = module_;
          for (const SpirvEdit& edit : std::span(edits).subspan(first, size)) edit(copy);
          return attempt(std::move(copy), shrinker.orphans);
        });
  }

  bool remove_dead() {
    return try_edits(
        Pace::kHalving, [&] { return search_.is_stopped(); }, [&] { return dead_.size(); },
        [&](size_t first, size_t size) {
          Module copy = module_;
          copy.remove_unless_needed(std::span(dead_).subspan(first, size));
          return attempt(std::move(copy), Orphans::kKept);
        });
  }

  bool run_own_edits() {
    bool has_shrunk = remove_dead();
    for (const SpirvShrinker& shrinker : kSpirvShrinkers) {
      if (!apply(shrinker)) continue;
      has_shrunk = true;
      remove_dead();
    }
    return has_shrunk;
  }

  bool run_tools() {
    bool has_shrunk = false;
    run_tools_reducer(words_of(search_.best()), kToolsSteps, [&](std::span<const uint32_t> words) {
      std::optional<Module> variant = search_.is_stopped() ? std::nullopt : Module::parse(bytes_of(words));
      const bool is_taken = variant && attempt(std::move(*variant), Orphans::kRemoved);
      has_shrunk |= is_taken;
      return is_taken;
    });
    return has_shrunk;
  }

  Search& search_;
  Module module_;  // The search's best.
  std::vector<Id> dead_;
};

}  // namespace

void shrink_spirv(Search& search) {
  if (std::optional<Module> module = Module::parse(search.best())) SpirvReduction(search, std::move(*module)).run();
}

}  // namespace shakedown::reduce
