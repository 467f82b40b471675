// How a campaign and one of its targets talk: environment variables at the start, and then a board in shared memory.
// The board outlives the target, so after any kind of death it still says what the target was doing.

#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "harness/campaign/tally.h"
#include "harness/check.h"

namespace shakedown::campaign {

// A person who runs a target by hand may set the first four too.
inline constexpr const char* kFaultsVariable = "SHAKEDOWN_FAULTS";    // Names, with commas between.
inline constexpr const char* kPassesVariable = "SHAKEDOWN_PASSES";    // The same, or "none".
inline constexpr const char* kOutVariable = "SHAKEDOWN_OUT";          // Save findings there and go on; do not abort.
inline constexpr const char* kAgainstVariable = "SHAKEDOWN_AGAINST";  // As `--against`.
inline constexpr const char* kBoardVariable = "SHAKEDOWN_BOARD";      // An inherited file descriptor.

// With this and a target's name, the program is that libFuzzer target. libFuzzer passes over flags with two dashes.
inline constexpr std::string_view kTargetFlag = "--libfuzzer=";

inline constexpr size_t kMaxInputBytes = size_t{256} << 10;

// The exit status of a target that cannot do its job, and has said why. It is not a finding.
inline constexpr int kTargetGaveUp = 2;

// For the rest of the process's life. Gives their names.
std::expected<std::vector<std::string>, std::string> plant_faults_of_environment();

// AddressSanitizer keeps the stack of every allocation for ever, and a compiler's recursion makes no end of different
// ones. With fewer than two frames it reports no leak. The quarantine still holds all that many cases have freed.
inline constexpr const char* kLeanSanitizerOptions = "malloc_context_size=2:quarantine_size_mb=64:";

// As NAME=VALUE: those, which keep a target's memory flat, and then the user's own options.
std::string lean_sanitizer_options();

// Leaves only the user's, for the outside compilers that a target starts.
void restore_sanitizer_options();

template <size_t kCapacity>
class BoardText {
 public:
  void set(std::string_view text) { size_ = text.copy(letters_.data(), kCapacity); }
  std::string_view get() const { return {letters_.data(), std::min(size_, kCapacity)}; }

 private:
  size_t size_;
  std::array<char, kCapacity> letters_;
};

// libFuzzer mutates only once it has run all of its corpus, so the steps also tell when that is.
class BoardStep {
 public:
  void set(std::string_view step);
  std::string_view get() const { return name_.get(); }
  bool has_run_corpus() const { return has_run_corpus_; }
  void reset();

 private:
  BoardText<64> name_;
  std::atomic<bool> has_run_corpus_;
};

// All zeros at first.
struct Board {
  // The target looks between cases, so it is never held or ended in the middle of writing a file.
  // kFinish is as kStop, but lets it reduce the finding at hand to the end.
  enum class Order : uint8_t { kRun, kWait, kFinish, kStop };
  std::atomic<Order> order;

  // Hashes of inputs that have killed the target. One in the corpus would otherwise do so at every restart.
  std::array<uint64_t, 1024> fatal_inputs;
  size_t deaths;
  std::atomic<bool> corpus_fails;  // A shader of the corpus has had a finding, or has killed the target.

  std::atomic<uint64_t> cases;  // Started. The rest are counted at a case's end.
  std::atomic<uint64_t> conclusive;
  std::atomic<uint64_t> rejected;
  std::atomic<uint64_t> compared;
  std::atomic<uint64_t> compared_exactly;
  std::atomic<uint64_t> findings;
  std::atomic<uint64_t> heartbeats;  // Each starts the clock of the case at hand again.

  // In the order of all_passes(), and of algebraic_rule_names().
  struct PassWork {
    std::atomic<uint64_t> runs;
    std::atomic<uint64_t> changes;
    std::atomic<uint64_t> garbage_bytes;
  };
  std::array<PassWork, 256> pass_work;
  std::array<std::atomic<uint64_t>, 2048> rule_firings;

  // A cause is named before its first case is counted. The last place takes all that find no other.
  struct Cause {
    BoardText<64> name;
    std::atomic<uint64_t> cases;
  };
  std::array<Cause, 64> causes;

  // The case at hand. The campaign reads these only when the target is dead.
  BoardStep step;
  BoardText<4096> passes;  // Empty for the standard pipeline.
  BoardText<kMaxInputBytes> input;

  void count(const CheckResult& result);
  Reach reach() const;

  void mark_input_fatal();
  bool is_fatal(uint64_t input_hash) const;
};

// Null, with errno set, if the file cannot be mapped.
Board* map_board(int descriptor);
void unmap_board(Board* board);

}  // namespace shakedown::campaign
