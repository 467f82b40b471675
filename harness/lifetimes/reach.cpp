#include "harness/lifetimes/reach.h"

#include <vector>

#include "core/alloc/heap.h"

namespace shakedown::lifetimes {
namespace {

using alloc::Header;
using alloc::Hold;
using alloc::State;

class Search {
 public:
  Reach run(std::span<const alloc::Object* const> roots) {
    for (const alloc::Object* root : roots) reach_.held.insert(alloc::header_of(root));
    for (size_t next = 0; next < reach_.held.size(); ++next) visit(reach_.held[next]);
    for (const Header* target : referred_) {
      if (!reach_.held.contains(*target)) reach_.broken_rules.emplace(target, "dangling");
    }
    return std::move(reach_);
  }

 private:
  void visit(const Header& block) {
    if (block.layout == nullptr || block.layout->field_count == 0) return;
    for (size_t element = 0; element < block.size; element += block.layout->size) {
      for (const alloc::Field& field : block.layout->fields()) {
        const void* pointer = block.pointer_at(element + field.offset);
        while (pointer != nullptr) pointer = follow(block, field.hold, pointer);
      }
    }
  }

  // Gives the next element of a list.
  const void* follow(const Header& from, Hold hold, const void* pointer) {
    const Header* target = alloc::find_block(pointer);
    if (target == nullptr) return give_up(from, "escape");
    if (target->state == State::kFreed) return give_up(*target, "dangling");
    if (hold == Hold::kRefers) {
      if (target->state == State::kLive && !reach_.held.contains(*target)) referred_.push_back(target);
      return nullptr;
    }
    if (target->state == State::kFrozen) return give_up(from, "frozen");
    if (reach_.held.contains(*target) || target->bytes() != pointer) return give_up(*target, "wrong-owner");
    if (target->owner != &from) reach_.broken_rules.emplace(target, "wrong-owner");
    reach_.held.insert(*target);
    return hold == Hold::kOwnsList ? target->pointer_at(0) : nullptr;
  }

  std::nullptr_t give_up(const Header& block, std::string_view rule) {
    reach_.broken_rules[&block] = rule;
    reach_.is_safe = false;
    return nullptr;
  }

  Reach reach_;
  std::vector<const Header*> referred_;
};

}  // namespace

Reach reach_from(std::span<const alloc::Object* const> roots) { return Search().run(roots); }

}  // namespace shakedown::lifetimes
