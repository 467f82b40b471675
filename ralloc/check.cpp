#include "ralloc/check.h"

#include <algorithm>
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
#include "ralloc/symbols.h"

namespace shakedown::ralloc {
namespace {

// By root, the freed blocks that its last check saw pointers to.
constinit Shared<std::unordered_map<const Block*, std::vector<const Block*>>> pins_of_roots;

void pin_for(Block& root, std::vector<const Block*> freed) {
  root.is_checked = true;
  std::vector<const Block*>& pinned = (*pins_of_roots)[&root];
  if (pinned == freed) return;
  replace_pins(pinned, freed);
  pinned = std::move(freed);
}

// As in "make_shader+8 > make_block+16", which ends with the word that `edge` stands for.
std::string path_to(const Reach& reach, const Reach::Edge& edge) {
  constexpr size_t kMostSteps = 8;
  std::string path;
  size_t steps = 0;
  for (const Reach::Edge* at = &edge; at->holder != Reach::kNoHolder; at = &reach.reached()[at->holder]) {
    if (++steps > kMostSteps) return "... > " + path;
    const Stack& made = *reach.reached()[at->holder].target.cell->made;
    path.insert(0, site_of(made).function + "+" + std::to_string(at->offset) + (path.empty() ? "" : " > "));
  }
  return path;
}

void report_stray(const Reach& reach, const Reach::Edge& edge, std::string_view pass) {
  const Object& holder = reach.reached()[edge.holder].target;
  const Object& target = edge.target;
  const bool is_freed = target.block->state == State::kFreed;
  const Finding finding = {is_freed ? Rule::kDangling : Rule::kEscape, holder.cell->made,
                           field_offset(*holder.cell, edge.offset), target.cell->made,
                           is_freed ? target.block->freed : nullptr};
  const bool counts = report(finding, pass, [&] {
    return "  The pointer at offset " + std::to_string(edge.offset) +
           (is_freed ? " leads to freed memory.\n" : " leads out of the tree, to a block that may be freed first.\n") +
           "  path      " + path_to(reach, edge) + "\n" + describe_object("holder", holder) +
           describe_object("target", target) + describe_owners(target);
  });
  if (counts && recording) record_breach(holder, finding.rule, pass);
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
  reach.update(object);

  const Lock lock;
  std::vector<const Block*> freed;
  std::vector<const std::byte*> frozen;
  for (const Reach::Edge& edge : reach.strays()) {
    const State state = edge.target.block->state;
    if (state == State::kFreed) freed.push_back(edge.target.block);
    if (state == State::kFrozen) frozen.push_back(edge.target.bytes());
    if (state != State::kFrozen) report_stray(reach, edge, pass);
  }
  if (was_swept) report_garbage(reach, pass);
  report_trespasses(call.thread, pass, std::move(frozen));
  blame_new_roots(call.thread, top_of(reach.top()), pass);
  if (recording) record_step(call.thread, reach, pass);
  pin_for(reach.top(), std::move(freed));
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
