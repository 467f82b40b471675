#include "ralloc/frame_rules.h"

#include <cstring>
#include <string_view>
#include <vector>

namespace shakedown::ralloc {

struct CodeBases {  // NOLINT(misc-use-internal-linkage): an outside function takes it.
  void* text;
  void* data;
  void* function;
};

// The unwinder's search for the frame description entry (FDE) that covers an address.
extern "C" [[gnu::visibility("default")]] const uint8_t* _Unwind_Find_FDE(  // NOLINT(bugprone-reserved-identifier)
    uintptr_t address, CodeBases* bases);

namespace {

constexpr uint64_t kRbp = 6;
constexpr uint64_t kRsp = 7;
constexpr uint64_t kReturnAddress = 16;

// The instructions that compilers write. Those from 0x40 up have an operand in their low six bits.
enum Instruction : uint8_t {
  kNop = 0x00,
  kAdvance1 = 0x02,
  kAdvance2 = 0x03,
  kAdvance4 = 0x04,
  kUndefined = 0x07,
  kRememberState = 0x0a,
  kRestoreState = 0x0b,
  kDefineCfa = 0x0c,
  kDefineCfaRegister = 0x0d,
  kDefineCfaOffset = 0x0e,
  kArgumentsSize = 0x2e,
  kAdvance = 0x40,
  kOffset = 0x80,
  kRestore = 0xc0,
};

// An FDE, or the common information entry (CIE) that several share.
class TableEntry {
 public:
  explicit TableEntry(const uint8_t* start) : at_(start) {
    const auto length = fixed<uint32_t>();
    end_ = at_ + length;
  }

  const uint8_t* position() const { return at_; }
  bool has_more() const { return at_ < end_; }
  void skip(uint64_t bytes) { at_ += bytes; }

  template <class T>
  T fixed() {
    T value;
    std::memcpy(&value, at_, sizeof(T));
    at_ += sizeof(T);
    return value;
  }

  uint64_t leb128() {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const uint8_t byte = *at_++;
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
  }

  std::string_view text() {
    const std::string_view letters = reinterpret_cast<const char*>(at_);
    at_ += letters.size() + 1;
    return letters;
  }

 private:
  const uint8_t* at_;
  const uint8_t* end_ = nullptr;
};

// Reads up to the first instruction. Says whether the entry has the form that GCC and clang give to ordinary functions.
bool read_usual_cie(TableEntry& cie) {
  constexpr uint8_t kMinusEight = 0x78;
  constexpr uint8_t kRelative32 = 0x1b;
  cie.skip(sizeof(uint32_t) + 1);  // Its id and version.
  const std::string_view augmentation = cie.text();
  if (augmentation != "zR" && augmentation != "zPLR") return false;
  if (cie.leb128() != 1 || cie.fixed<uint8_t>() != kMinusEight || cie.leb128() != kReturnAddress) return false;
  cie.skip(cie.leb128() - 1);
  return cie.fixed<uint8_t>() == kRelative32;
}

// Runs instructions until they pass a place in the function.
class RuleMachine {
 public:
  explicit RuleMachine(uint64_t goal) : goal_(goal) {}

  bool run(TableEntry& entry) {
    while (entry.has_more() && place_ <= goal_) {
      if (!step(entry)) return false;
    }
    return true;
  }

  FrameRule rule() const { return has_caller_ ? rule_ : FrameRule{FrameRule::Base::kNoCaller}; }

 private:
  bool step(TableEntry& entry) {
    const auto byte = entry.fixed<uint8_t>();
    const uint8_t operand = byte & 0x3f;
    switch (byte >= kAdvance ? byte - operand : byte) {
      case kNop: return true;
      case kAdvance: place_ += operand; return true;
      case kAdvance1: place_ += entry.fixed<uint8_t>(); return true;
      case kAdvance2: place_ += entry.fixed<uint16_t>(); return true;
      case kAdvance4: place_ += entry.fixed<uint32_t>(); return true;
      case kOffset: set_saved(operand, -8 * static_cast<int32_t>(entry.leb128())); return true;
      case kRestore: set_saved(operand, 0); return true;
      case kUndefined: has_caller_ = false; return entry.leb128() == kReturnAddress;
      case kRememberState: remembered_.push_back(rule_); return true;
      case kRestoreState: return restore_state();
      case kDefineCfa: set_base(entry.leb128()); [[fallthrough]];
      case kDefineCfaOffset: rule_.offset = static_cast<int32_t>(entry.leb128()); return true;
      case kDefineCfaRegister: set_base(entry.leb128()); return true;
      case kArgumentsSize: entry.leb128(); return true;
      default: return false;
    }
  }

  void set_saved(uint64_t number, int32_t offset) {
    if (number == kRbp) rule_.saved_frame_pointer = offset;
  }

  void set_base(uint64_t number) {
    using enum FrameRule::Base;
    rule_.base = number == kRsp ? kStackPointer : number == kRbp ? kFramePointer : kUnknown;
  }

  bool restore_state() {
    if (remembered_.empty()) return false;
    rule_ = remembered_.back();
    remembered_.pop_back();
    return true;
  }

  uint64_t goal_;
  uint64_t place_ = 0;
  FrameRule rule_;
  bool has_caller_ = true;
  std::vector<FrameRule> remembered_;
};

#ifdef __x86_64__
constexpr bool kKnowsRegisters = true;
#else
constexpr bool kKnowsRegisters = false;
#endif

}  // namespace

FrameRule read_frame_rule(uintptr_t return_address) {
  if (!kKnowsRegisters) return {};
  const uintptr_t in_call = return_address - 1;
  CodeBases bases{};
  const uint8_t* start = _Unwind_Find_FDE(in_call, &bases);
  if (start == nullptr) return {FrameRule::Base::kNoCaller};

  TableEntry fde(start);
  const uint8_t* link = fde.position();
  TableEntry cie(link - fde.fixed<uint32_t>());
  if (!read_usual_cie(cie)) return {};
  fde.skip(2 * sizeof(uint32_t));  // The function's address and size.
  fde.skip(fde.leb128());

  RuleMachine machine(in_call - reinterpret_cast<uintptr_t>(bases.function));
  return machine.run(cie) && machine.run(fde) ? machine.rule() : FrameRule();
}

}  // namespace shakedown::ralloc
