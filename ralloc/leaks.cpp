#include "ralloc/leaks.h"

#include <link.h>

#include <algorithm>
#include <list>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ralloc/finding.h"
#include "ralloc/options.h"
#include "ralloc/recorder.h"
#include "ralloc/shared.h"

namespace shakedown::ralloc {

struct RootEntry {
  Block* block;
  uint64_t thread;
  uint64_t serial;
  std::string_view pass = {};
  bool was_checked = false;
  std::list<RootEntry>::iterator position = {};
};

namespace {

constinit Shared<std::list<RootEntry>> roots;  // The oldest is first.
constinit Shared<std::set<std::string, std::less<>>> pass_names;
constinit uint64_t roots_made = 0;
constinit uint64_t roots_inherited = 0;

std::string_view kept_name(std::string_view pass) {
  const auto found = pass_names->find(pass);
  return found != pass_names->end() ? *found : *pass_names->emplace(pass).first;
}

bool can_leak(const RootEntry& root) {
  if (root.serial <= roots_inherited || root.block->state == State::kFrozen) return false;
  return options().leaks == 2 || (options().leaks == 1 && !root.pass.empty() && !root.was_checked);
}

// Clears the trees that a global variable points into, or a block of a tree that is not itself a suspect.
class Suspects {
 public:
  void add(const Block& root) { roots_.insert(&root); }
  bool contains(const Block& root) const { return roots_.contains(&root); }

  void clear_the_held() {
    if (!roots_.empty()) dl_iterate_phdr(scan_module, this);
    for (size_t before = 0; !roots_.empty() && std::exchange(before, roots_.size()) != roots_.size();) scan_blocks();
  }

 private:
  static int scan_module(dl_phdr_info* module, size_t /*size*/, void* self) {
    for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      const void* start = segment.p_type == PT_TLS ? module->dlpi_tls_data : nullptr;
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
        start =
            reinterpret_cast<const void*>(module->dlpi_addr + segment.p_vaddr);  // NOLINT(performance-no-int-to-ptr)
      }
      if (start != nullptr) static_cast<Suspects*>(self)->scan(static_cast<const std::byte*>(start), segment.p_memsz);
    }
    return 0;
  }

  // It goes by slots and not by trees, which threads that are still running may be changing.
  void scan_blocks() {
    for (const alloc::Slab& slab : slabs.all()) {
      for (size_t index = 0; index < slab.slots; ++index) {
        Block& block = *reinterpret_cast<Block*>(slab.slot(index));
        if (!block.is_alive() || is_suspect(block)) continue;
        const bool is_buffer = block.kind == Kind::kLinearBuffer;
        scan(block.bytes(), is_buffer ? std::min(LinearBuffer::of(block).used, block.size) : block.size);
      }
    }
  }

  void scan(const std::byte* bytes, size_t size) {
    const size_t first = -reinterpret_cast<uintptr_t>(bytes) % sizeof(void*);
    for (size_t offset = first; offset + sizeof(void*) <= size; offset += sizeof(void*)) {
      const Block* target = block_at(word_at(bytes + offset));
      if (target != nullptr && target->is_alive()) roots_.erase(&root_of(*target));
    }
  }

  bool is_suspect(const Block& block) { return contains(root_of(block)); }

  // Climbing from each block of a deep tree would take quadratic time.
  const Block& root_of(const Block& block) {
    std::vector<const Block*> path;
    const Block* root = &block;
    for (const Block* above = root->owner; above != nullptr; above = root->owner) {
      const auto known = known_roots_.find(above);
      if (known == known_roots_.end()) path.push_back(above);
      root = known == known_roots_.end() ? above : known->second;
    }
    for (const Block* owner : path) known_roots_.emplace(owner, root);
    return *root;
  }

  std::unordered_set<const Block*> roots_;
  std::unordered_map<const Block*, const Block*> known_roots_;
};

void report_leak(const RootEntry& root) {
  const Object leak(*root.block);
  const std::string_view pass = root.pass.empty() ? kOutsidePasses : root.pass;
  const bool is_counted = report({Rule::kLeak, root.block->made}, pass, [&] {
    size_t bytes = 0;
    for (const Block* at = root.block; at != nullptr; at = next_owned(*at, *root.block)) bytes += at->size;
    return "  A block with no owner was never freed. With all that it owns, it has " + std::to_string(bytes) +
           " bytes.\n" + describe_object("leak", leak);
  });
  if (is_counted && recording) record_breach(leak, Rule::kLeak, pass);
}

}  // namespace

void add_root(const Thread& thread, Block& block) {
  const Lock lock;
  block.root_entry = &roots->emplace_back(&block, thread.number, ++roots_made);
  block.root_entry->position = std::prev(roots->end());
}

void remove_root(Block& block) {
  if (block.root_entry == nullptr) return;  // It is being freed.
  const Lock lock;
  roots->erase(std::exchange(block.root_entry, nullptr)->position);
}

void replace_root(Block& block, Block& moved) {
  const Lock lock;
  moved.root_entry = block.root_entry;
  if (moved.root_entry != nullptr) moved.root_entry->block = &moved;
}

void blame_new_roots(Thread& thread, const Block& checked, std::string_view pass) {
  uint64_t start = std::exchange(thread.roots_at_last_check, roots_made);
  if (checked.root_entry != nullptr) {
    checked.root_entry->was_checked = true;
    start = std::max(start, checked.root_entry->serial);
  }
  for (RootEntry& root : std::views::reverse(*roots)) {
    if (root.serial <= start) break;
    if (root.thread == thread.number) root.pass = kept_name(pass);
  }
}

void report_leaks() {
  Suspects suspects;
  for (const RootEntry& root : *roots) {
    if (can_leak(root)) suspects.add(*root.block);
  }
  suspects.clear_the_held();
  for (const RootEntry& root : *roots) {
    if (suspects.contains(*root.block)) report_leak(root);
  }
}

void forget_leaks_of_parent() { roots_inherited = roots_made; }

}  // namespace shakedown::ralloc
