#include "ralloc/check.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ralloc/call.h"
#include "ralloc/finding.h"
#include "ralloc/frozen.h"
#include "ralloc/include/shakedown/checks.h"
#include "ralloc/leaks.h"
#include "ralloc/reach.h"
#include "ralloc/recorder.h"
#include "ralloc/shared.h"
#include "ralloc/stale.h"
#include "ralloc/symbols.h"

namespace shakedown::ralloc {
namespace {

// By root, the freed blocks that its last check saw pointers to.
constinit Shared<std::unordered_map<const Block*, std::vector<const Block*>>> pins_of_roots;

void pin_freed_targets(const Reach& reach) {
  std::vector<const Block*> freed;
  for (const Reach::Edge& edge : reach.strays()) {
    if (edge.target.block->state == State::kFreed) freed.push_back(edge.target.block);
  }
  Block& root = reach.top();
  root.is_checked = true;
  std::vector<const Block*>& pinned = (*pins_of_roots)[&root];
  if (pinned == freed) return;
  replace_pins(pinned, freed);
  pinned = std::move(freed);
}

// As in "make_shader+8 > make_block+16", which ends with the word that `edge` stands for.
std::string path_to(const std::vector<Reach::Edge>& reached, const Reach::Edge& edge) {
  constexpr size_t kMostSteps = 8;
  std::string path;
  size_t steps = 0;
  for (const Reach::Edge* at = &edge; at->holder != Reach::kNoHolder; at = &reached[at->holder]) {
    if (++steps > kMostSteps) return "... > " + path;
    const Stack& made = *reached[at->holder].target.cell->made;
    path.insert(0, site_of(made).function + "+" + std::to_string(at->offset) + (path.empty() ? "" : " > "));
  }
  return path;
}

Finding finding_of(const Object& holder, const Reach::Edge& edge) {
  const Object& target = edge.target;
  const bool is_freed = target.block->state == State::kFreed;
  return {is_freed ? Rule::kDangling : Rule::kEscape, holder.cell->made,
          field_offset(*holder.cell, edge.offset),    target.cell->made,
          is_freed ? target.block->freed : nullptr,   word_at(holder.bytes())};
}

void report_stray(const std::vector<Reach::Edge>& reached, const Reach::Edge& edge, std::string_view pass) {
  const Object& holder = reached[edge.holder].target;
  const Finding finding = finding_of(holder, edge);
  report(finding, pass, [&] {
    return "  The pointer at offset " + std::to_string(edge.offset) +
           (finding.rule == Rule::kDangling ? " leads to freed memory.\n"
                                            : " leads out of the tree, to a block that may be freed first.\n") +
           "  path      " + path_to(reached, edge) + "\n" + describe_object("holder", holder) +
           describe_class(finding.first_word) + describe_object("target", edge.target) + describe_owners(edge.target);
  });
  if (recording) record_breach(holder, finding.rule, pass);
}

void report_strays(const Reach& reach, std::string_view pass) {
  std::optional<SoundPaths> sound;
  for (const Reach::Edge& edge : reach.strays()) {
    const Object& holder = reach.reached()[edge.holder].target;
    if (!counts(finding_of(holder, edge))) continue;
    if (!crosses_stale_field(reach, edge.holder)) {
      report_stray(reach.reached(), edge, pass);
      continue;
    }
    if (!sound) sound.emplace(reach);
    if (const std::optional<uint32_t> position = sound->position_of(holder)) {
      report_stray(sound->reached(), {edge.target, *position, edge.offset}, pass);
    }
  }
}

// What garbage owns is left out, and so are a linear context's children, which cannot be freed alone.
void report_garbage(const Reach& reach, std::string_view pass) {
  for (Block* block = &reach.top(); block != nullptr;) {
    if (reach.needs(*block)) {
      block = next_owned(*block, reach.top());
      continue;
    }
    const Object garbage(*block);
    const auto details = [&] {
      return "  The sweep kept a block that nothing points to.\n" + describe_object("garbage", garbage) +
             describe_owners(garbage);
    };
    const bool is_linear = block->kind == Kind::kLinearBuffer || block->kind == Kind::kLinearChild;
    if (!is_linear && report({Rule::kGarbage, block->made}, pass, details) && recording) {
      record_breach(garbage, Rule::kGarbage, pass);
    }
    block = next_beside(*block, reach.top());
  }
}

void check_root(const Call& call, const void* root, const char* name, bool was_swept) {
  if (!checking || root == nullptr) return;
  const std::string_view pass = name == nullptr || *name == '\0' ? "(unnamed pass)" : name;
  const Object object = object_at(root);
  if (!object || !object.block->is_alive()) call.reject(root);
  Reach& reach = call.thread.reach;
  const bool has_changed = reach.update(object);

  const Lock lock;
  if (has_changed) {
    report_strays(reach, pass);
    pin_freed_targets(reach);
  }
  if (was_swept) report_garbage(reach, pass);
  report_trespasses(call.thread, pass);
  blame_new_roots(call.thread, top_of(reach.top()), pass);
  if (recording) record_step(call.thread, reach, pass);
  call.thread.heap.after_check();
}

}  // namespace

void forget_checked_root(const Block& root) {
  const Lock lock;
  replace_pins((*pins_of_roots)[&root], {});
  pins_of_roots->erase(&root);
}

}  // namespace shakedown::ralloc

using namespace shakedown::ralloc;

void shakedown_check(const void* root, const char* pass) { check_root(Call(), root, pass, false); }

void shakedown_check_sweep(const void* root, const char* pass) { check_root(Call(), root, pass, true); }

void shakedown_freeze(const void* owner) {
  const Call call;
  if (checking && owner != nullptr) freeze(call.block(owner));
}
