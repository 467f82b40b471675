#include "ralloc/stacks.h"

#include <pthread.h>
#include <unwind.h>

#include <array>
#include <bit>
#include <span>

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

constexpr uintptr_t kWord = sizeof(uintptr_t);
constexpr unsigned kGuessBits = 10;
constexpr unsigned kResultBits = 14;

size_t index_of(uint64_t key, unsigned bits) { return (key * 0x9e3779b97f4a7c15) >> (64 - bits); }

uint64_t mix(uint64_t hash, uintptr_t word) { return std::rotl((hash ^ word) * 0xd6e8feb86659fd93, 29); }

}  // namespace

// `frame` points at the caller's frame pointer and then the return address.
class StackReader::Walk {
 public:
  explicit Walk(uintptr_t frame) : frame_(frame) {}

  // It gives up at a signal handler, and on a frame that only an expression describes.
  bool by_rules(uintptr_t high) {
    uintptr_t place_of_frame_pointer = frame_;
    for (uintptr_t stack_pointer = frame_ + 2 * kWord;;) {
      const uintptr_t return_address = read(stack_pointer - kWord);
      if (return_address == 0 || !add(return_address)) return true;
      const FrameRule& rule = rule_at(return_address);
      if (rule.base >= FrameRule::Base::kNoCaller) return rule.base == FrameRule::Base::kNoCaller;
      const uintptr_t base = rule.base == FrameRule::Base::kStackPointer ? stack_pointer : read(place_of_frame_pointer);
      const uintptr_t cfa = base + rule.offset;
      if (cfa <= stack_pointer || cfa > high || cfa % kWord != 0) return false;
      if (rule.saved_frame_pointer != 0) place_of_frame_pointer = cfa + rule.saved_frame_pointer;
      stack_pointer = cfa;
    }
  }

  // Of a walk by rules. Null if it read too much.
  const Route* route() const { return fits_route_ ? &route_ : nullptr; }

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
  uintptr_t read(uintptr_t address) {
    const uintptr_t place = (address - frame_) / kWord;
    fits_route_ &= place <= UINT16_MAX && route_.count < route_.places.size();
    if (fits_route_) route_.places[route_.count++] = static_cast<uint16_t>(place);
    return load(address);
  }

  // Says whether there is room for more.
  bool add(uintptr_t address) {
    addresses_[size_++] = address;
    hash_ = mix(hash_, address);
    return size_ < depth_;
  }

  uintptr_t frame_;
  size_t depth_ = options().stack_depth;
  size_t size_ = 0;
  uint64_t hash_ = 0;
  std::array<uintptr_t, kMostStackDepth> addresses_;
  Route route_;
  bool fits_route_ = true;
};

uint64_t StackReader::digest_of(uintptr_t frame, const Route& route) {
  uint64_t hash = mix(0, frame);
  for (const uint64_t place : std::span(route.places.data(), route.count)) {
    hash = mix(hash, load(frame + place * kWord) + (place << 48));
  }
  return hash;
}

void StackReader::prepare_for_this_thread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* low = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  low_ = reinterpret_cast<uintptr_t>(low);
  high_ = low_ + size;
  guesses_.resize(size_t{1} << kGuessBits);
  results_.resize(size_t{1} << kResultBits);
}

const Stack* StackReader::callers_of(const void* frame) {
  const auto start = reinterpret_cast<uintptr_t>(frame);
  if (start < low_ || start >= high_) return walk_from(start, nullptr);  // As on a coroutine's stack.
  Guess& guess = guesses_[index_of(start << 20 ^ load(start + kWord), kGuessBits)];
  if (guess.frame == start) {
    const uint64_t digest = digest_of(start, guess.route);
    const Result& result = results_[index_of(digest, kResultBits)];
    if (result.digest == digest && result.stack != nullptr) return result.stack;
  }
  return walk_from(start, &guess);
}

[[gnu::noinline]] const Stack* StackReader::walk_from(uintptr_t frame, Guess* guess) {
  Walk walk(frame);
  const bool is_by_rules = guess != nullptr && walk.by_rules(high_);
  if (!is_by_rules) walk.by_unwinder();
  const Stack* stack = walk.intern();
  if (is_by_rules && walk.route() != nullptr) {
    *guess = {frame, *walk.route()};
    const uint64_t digest = digest_of(frame, guess->route);
    results_[index_of(digest, kResultBits)] = {digest, stack};
  }
  return stack;
}

}  // namespace shakedown::ralloc
