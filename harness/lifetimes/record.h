// A record of lifetimes: sites, steps and bytes. It knows nothing of the compiler or of the allocator, and with
// record.cpp and write.cpp it needs only the standard library, so that any program can write one.

#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace shakedown::lifetimes {

inline constexpr uint64_t kFormat = 1;

// In place of an owner's type, and of the step that freed a block.
inline constexpr std::string_view kNoOwner = "(root)";
inline constexpr std::string_view kNever = "(never)";
inline constexpr std::string_view kCutShort = "(cut short)";

// What became of an input.
inline constexpr std::string_view kComplete = "complete";
inline constexpr std::string_view kInvalid = "invalid";
inline constexpr std::string_view kUnsupported = "unsupported";
inline constexpr std::string_view kStopped = "stopped";  // It broke a rule, and could not go on.
inline constexpr std::string_view kCrashed = "crashed";

struct Amount {
  uint64_t blocks = 0;
  uint64_t bytes = 0;
  uint64_t steps = 0;  // Of lives only: the sum of the blocks' ages, in steps that changed memory.

  Amount& operator+=(const Amount& other);
  bool operator==(const Amount&) const = default;
};

// The steps in which a block began and ended.
struct Life {
  std::string born;
  std::string unreachable;  // Empty if no step ended with it as garbage.
  std::string freed;

  auto operator<=>(const Life&) const = default;
};

// A rule of ownership that a block broke, and the first step after which it did.
struct Breach {
  std::string rule;
  std::string step;

  auto operator<=>(const Breach&) const = default;
};

struct SiteName {
  std::string function;
  std::string type;

  auto operator<=>(const SiteName&) const = default;
};

struct Site {
  std::map<std::string, Amount> owners;  // By type. A block counts again when it moves to an owner of another type.
  std::map<Life, Amount> lives;
  std::map<Breach, Amount> breaches;

  Amount total() const;
  Amount garbage() const;
  Site& operator+=(const Site& other);
  bool operator==(const Site&) const = default;
};

// All the runs of one pass, or other step, in bytes.
struct Step {
  std::string name;
  uint64_t runs = 0;
  uint64_t peak = 0;     // The most that was allocated at any moment.
  uint64_t live = 0;     // The most that was reachable after a run.
  uint64_t garbage = 0;  // The most that was unreachable after a run, whichever step had left it.
  uint64_t left = 0;     // The garbage that all its runs made.

  bool operator==(const Step&) const = default;
};

struct InputEntry {
  std::string name;    // With no folder.
  std::string digest;  // Of its contents and includes. It, and not the name, says which input this is.
  std::string outcome = std::string(kComplete);
  std::string detail = {};  // The roads that it took, or the step where it ended.
  uint64_t peak = 0;

  bool operator==(const InputEntry&) const = default;
};

// Memory after each step that changed it, for one input.
struct Timeline {
  struct Point {
    std::string step;
    uint64_t live = 0;
    uint64_t garbage = 0;

    bool operator==(const Point&) const = default;
  };
  static constexpr size_t kMaxPoints = 400;

  std::string input;
  std::vector<Point> points;

  bool operator==(const Timeline&) const = default;
};

struct Record {
  std::map<std::string, std::string> settings;  // Two records can be compared only if these are the same.
  std::vector<InputEntry> inputs;
  std::vector<Step> steps;  // In the order of their first runs.
  std::map<SiteName, Site> sites;
  Timeline timeline;  // Of the input with the highest peak.

  uint64_t peak() const;
  uint64_t sites_with_breaches() const;
  const Step* find_step(std::string_view name) const;

  // Adds the record of other inputs.
  Record& operator+=(const Record& other);
  bool operator==(const Record&) const = default;
};

}  // namespace shakedown::lifetimes
