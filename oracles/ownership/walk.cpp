#include "oracles/ownership/walk.h"

#include <fmt/core.h>

#include <bit>
#include <string_view>
#include <vector>

#include "core/alloc/block_set.h"
#include "core/alloc/heap.h"
#include "core/support/assert.h"
#include "core/support/hash.h"
#include "core/types/value_type.h"
#include "oracles/ownership/describe.h"

namespace shakedown::ownership {
namespace {

using alloc::BlockSet;
using alloc::Field;
using alloc::Header;
using alloc::Hold;
using alloc::State;

constexpr size_t kWord = sizeof(void*);

// Leaves out the words, among the first 64, whose bits are set in `skipped`.
uint64_t hash_of(const Header& block, uint64_t skipped) {
  auto hash = reinterpret_cast<uintptr_t>(&block);
  size_t offset = 0;
  for (; offset + kWord <= block.size; offset += kWord, skipped >>= 1) {
    const uint64_t word = (skipped & 1) != 0 ? 0 : reinterpret_cast<uintptr_t>(block.pointer_at(offset));
    hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15;
  }
  uint64_t tail = 0;
  for (; offset < block.size; ++offset) tail = tail << 8 | std::to_integer<uint64_t>(block.bytes()[offset]);
  return hash_combine(hash, tail);
}

// A pointer in a block.
struct Edge {
  const Header* from = nullptr;
  const Field* field = nullptr;  // Null for one that only the byte scan found.
  uint32_t offset = 0;
  uint32_t list_index = 0;
};

class Walk {
 public:
  Walk(const Header& root, alloc::FrozenTrees& frozen) : frozen_(frozen) {
    for (const Header* block = &root; block != nullptr; block = alloc::next_owned(*block, root)) owned_.insert(*block);
    visits_.resize(owned_.size());
    reached_.reserve(owned_.size());
    reached_.push_back(&root);
  }

  Survey run(Swept swept) {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (size_t next = 0; next < reached_.size() && !survey_.finding; ++next) visit(*reached_[next]);
    for (size_t position = 1; position < owned_.size() && !survey_.finding; ++position) {
      if (visits_[position].held_by.from == nullptr) count_garbage(owned_[position], swept);
    }
    return std::move(survey_);
  }

 private:
  struct Visit {
    Edge held_by;
    const Header* referrer = nullptr;
    bool in_cache = false;
  };

  Visit& visit_of(const Header& block) { return visits_[BlockSet::position_of(block)]; }

  void visit(const Header& block) {
    const alloc::Layout& layout = *block.layout;
    if (!visit_of(block).in_cache) survey_.fingerprint += hash_of(block, layout.cache_words);
    const uint64_t unlisted_words = ~layout.listed_words & bit_mask(layout.size / kWord);
    if (layout.field_count == 0 && unlisted_words == 0) return;

    for (uint32_t element = 0; element < block.size && !survey_.finding; element += layout.size) {
      for (const Field& field : layout.fields()) {
        const Edge edge{&block, &field, element + field.offset};
        const void* pointer = block.pointer_at(edge.offset);
        if (pointer == nullptr) continue;
        if (field.hold == Hold::kRefers) {
          follow_reference(edge, pointer);
        } else {
          follow_hold(edge, pointer);
        }
      }
      for (uint64_t words = unlisted_words; words != 0; words &= words - 1) {
        scan({&block, nullptr, static_cast<uint32_t>(element + std::countr_zero(words) * kWord)});
      }
    }
  }

  void follow_reference(const Edge& edge, const void* pointer) {
    const Header* target = alloc::find_block(pointer);
    if (target != nullptr && owned_.contains(*target)) {
      visit_of(*target).referrer = edge.from;
    } else if (target != nullptr && target->state == State::kFrozen) {
      frozen_.add_tree_of(*target);
    } else {
      report_outsider(edge, target);
    }
  }

  void follow_hold(Edge edge, const void* pointer) {
    for (; pointer != nullptr; ++edge.list_index) {
      const Header* target = alloc::find_block(pointer);
      if (target == nullptr || target->state == State::kFreed) return report_outsider(edge, target);
      if (target->owner != edge.from || target->bytes() != pointer) {
        return report("wrong-owner", *target, edge, "It will outlive its holder, or be freed or swept from under it.");
      }
      Visit& visit = visit_of(*target);
      if (visit.held_by.from != nullptr) {
        return report("wrong-owner", *target, edge,
                      fmt::format("It is held twice: also as {}.", path_of(visit.held_by)));
      }
      visit.held_by = edge;
      visit.in_cache = edge.field->hold == Hold::kCaches || visit_of(*edge.from).in_cache;
      reached_.push_back(target);
      pointer = edge.field->hold == Hold::kOwnsList ? target->pointer_at(0) : nullptr;
    }
  }

  void scan(const Edge& edge) {
    const Header* target = alloc::find_block(edge.from->pointer_at(edge.offset));
    if (target == nullptr) return;
    if (target->state == State::kFreed) return report_outsider(edge, target);
    report("unlisted", *target, edge,
           fmt::format("The field list of {} does not name this pointer, so clones and sweeps will miss it.",
                       type_name(*edge.from)));
  }

  void count_garbage(const Header& block, Swept swept) {
    survey_.garbage_bytes += block.size;
    if (const Header* referrer = visit_of(block).referrer) {
      report("dangling", block, reference_to(block, *referrer), "Nothing holds it, so the next sweep will free it.");
    } else if (swept == Swept::kYes) {
      // Who made the block does not matter: it is the sweep that is wrong.
      survey_.finding = {"ownership", "garbage", "",
                         fmt::format("{}\nis owned by  {}\nNothing holds it, and yet it has survived a sweep.",
                                     describe(block), chain_of_owners(block))};
    }
  }

  static Edge reference_to(const Header& target, const Header& from) {
    for (uint32_t element = 0; element < from.size; element += from.layout->size) {
      for (const Field& field : from.layout->fields()) {
        const Edge edge{&from, &field, element + field.offset};
        if (alloc::find_block(from.pointer_at(edge.offset)) == &target) return edge;
      }
    }
    fail("the reference has gone");
  }

  void report_outsider(const Edge& edge, const Header* target) {
    if (survey_.finding) return;
    if (target == nullptr) {
      survey_.finding = {"ownership", "escape", fmt::format("{}.{}", type_name(*edge.from), edge.field->name),
                         fmt::format("{}\npoints outside the allocator from {}\nNothing ties that memory to the "
                                     "shader's lifetime.",
                                     describe(*edge.from), path_of(edge))};
    } else if (target->state == State::kFreed) {
      report("dangling", *target, edge, "The next pass to follow this pointer will read freed memory.");
    } else {
      report("escape", *target, edge,
             "It is not this shader's and is not frozen, so it may be freed or changed at any time.");
    }
  }

  void report(const char* rule, const Header& target, const Edge& edge, std::string_view why) {
    if (survey_.finding) return;
    const bool holds = edge.field != nullptr && edge.field->hold != Hold::kRefers;
    survey_.finding = {
        "ownership", rule, subject(target),
        fmt::format("{}\n{} {}\n{} {}\n{}", describe(target), holds ? "is held by  " : "is named by ", path_of(edge),
                    target.is_alive() ? "but owned by" : "was owned by", chain_of_owners(target), why)};
  }

  static std::string field_name(const Edge& edge) {
    const alloc::Layout& layout = *edge.from->layout;
    std::string name = layout.is_array ? fmt::format("[{}].", edge.offset / layout.size) : "";
    if (edge.field == nullptr) return fmt::format("{}(byte {})", name, edge.offset % layout.size);
    name += edge.field->name;
    return edge.field->hold == Hold::kOwnsList ? fmt::format("{}[{}]", name, edge.list_index) : name;
  }

  // Each block on the way goes by its label, if it has one, and otherwise by the field that holds it.
  std::string path_of(const Edge& edge) {
    std::string path = field_name(edge);
    for (const Header* block = edge.from; block != nullptr; block = visit_of(*block).held_by.from) {
      const Edge& held_by = visit_of(*block).held_by;
      std::string name = label(*block);
      if (name.empty()) name = held_by.from != nullptr ? field_name(held_by) : type_name(*block);
      path = fmt::format("{}{}{}", name, path.starts_with('[') ? "" : " > ", path);
    }
    return path;
  }

  alloc::FrozenTrees& frozen_;
  BlockSet owned_;
  std::vector<Visit> visits_;  // In step with owned_.
  std::vector<const Header*> reached_;
  Survey survey_;
};

}  // namespace

Survey walk(const Header& root, Swept swept, alloc::FrozenTrees& frozen) { return Walk(root, frozen).run(swept); }

uint64_t hash_of_all_owned(const Header& root) {
  uint64_t hash = 0;
  for (const Header* block = &root; block != nullptr; block = alloc::next_owned(*block, root)) {
    hash += hash_combine(hash_of(*block, 0), reinterpret_cast<uintptr_t>(block->owner) ^ block->serial);
  }
  return hash;
}

}  // namespace shakedown::ownership
