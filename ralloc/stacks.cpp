#include "ralloc/stacks.h"

#include <pthread.h>
#include <unwind.h>

#include <array>
#include <bit>

#include "ralloc/block.h"
#include "ralloc/frame_rules.h"
#include "ralloc/intern_table.h"
#include "ralloc/options.h"

namespace shakedown::ralloc {
namespace {

struct KnownRule {
  uint64_t key;  // The return address.
  const KnownRule* next;
  FrameRule rule;
};

constinit InternTable<KnownRule, 14> known_rules;
constinit InternTable<Stack, 16> known_stacks;

const FrameRule& rule_at(uintptr_t return_address) {
  const KnownRule* known = known_rules.find(return_address);
  if (known == nullptr)
    known = known_rules.add(new KnownRule{return_address, nullptr, read_frame_rule(return_address)});
  return known->rule;
}

uintptr_t load(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<uintptr_t>(word_at(reinterpret_cast<const std::byte*>(address)));
}

// `frame` points at the caller's frame pointer and then the return address.
class Walk {
 public:
  explicit Walk(uintptr_t frame) : frame_(frame) {}

  // It gives up at a signal handler, on a coroutine's stack, and on a frame that only an expression describes.
  bool by_rules(const StackBounds& bounds) {
    if (frame_ < bounds.low || frame_ >= bounds.high) return false;
    uintptr_t frame_pointer = load(frame_);
    for (uintptr_t stack_pointer = frame_ + 2 * kWord;;) {
      const uintptr_t return_address = load(stack_pointer - kWord);
      if (return_address == 0 || !add(return_address)) return true;
      const FrameRule& rule = rule_at(return_address);
      if (rule.base >= FrameRule::Base::kNoCaller) return rule.base == FrameRule::Base::kNoCaller;
      const uintptr_t cfa = (rule.base == FrameRule::Base::kStackPointer ? stack_pointer : frame_pointer) + rule.offset;
      if (cfa <= stack_pointer || cfa > bounds.high || cfa % kWord != 0) return false;
      if (rule.saved_frame_pointer != 0) frame_pointer = load(cfa + rule.saved_frame_pointer);
      stack_pointer = cfa;
    }
  }

  void by_unwinder() {
    size_ = hash_ = 0;
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* self) {
          Walk& walk = *static_cast<Walk*>(self);
          const uintptr_t address = _Unwind_GetIP(context);
          const bool is_ours = walk.size_ == 0 && address != load(walk.frame_ + kWord);
          return is_ours || (address != 0 && walk.add(address)) ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        this);
    if (size_ == 0) add(load(frame_ + kWord));
  }

  const Stack* intern() const {
    const Stack* stack = known_stacks.find(hash_);
    if (stack != nullptr) return stack;
    return known_stacks.add(new Stack{hash_, nullptr, {addresses_.begin(), addresses_.begin() + size_}});
  }

 private:
  static constexpr uintptr_t kWord = sizeof(uintptr_t);

  // Says whether there is room for more.
  bool add(uintptr_t address) {
    addresses_[size_++] = address;
    hash_ = std::rotl((hash_ ^ address) * 0xd6e8feb86659fd93, 29);
    return size_ < depth_;
  }

  uintptr_t frame_;
  size_t depth_ = options().stack_depth;
  size_t size_ = 0;
  uint64_t hash_ = 0;
  std::array<uintptr_t, kMostStackDepth> addresses_;
};

}  // namespace

StackBounds bounds_of_this_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(low), reinterpret_cast<uintptr_t>(low) + size};
}

const Stack* callers_of(const void* frame, const StackBounds& bounds) {
  Walk walk(reinterpret_cast<uintptr_t>(frame));
  if (!walk.by_rules(bounds)) walk.by_unwinder();
  return walk.intern();
}

}  // namespace shakedown::ralloc
