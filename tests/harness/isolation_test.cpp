#include "harness/isolation.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "core/support/assert.h"
#include "harness/crash.h"

namespace shakedown {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Runs `mishap` as the second of three checks, which must not suffer from it.
Finding finding_of(void (*mishap)(), const IsolationOptions& options = {}) {
  std::vector<CheckResult> results;
  run_isolated(
      3, options,
      [&](size_t index) {
        announce_step("some_pass");
        if (index == 1) mishap();
        return CheckResult{.compared = index + 1};
      },
      [&](size_t /*index*/, const CheckResult& result) { results.push_back(result); });
  EXPECT_EQ(results.at(0).compared, 1U);
  EXPECT_EQ(results.at(1).verdict, Verdict::kFinding);
  EXPECT_EQ(results.at(2).compared, 3U);
  return results.at(1).findings.at(0);
}

TEST(Isolation, GivesResultsInOrderWhicheverEndsFirst) {
  std::vector<std::string> reasons;
  run_isolated(
      4, {.jobs = 3},
      [](size_t index) {
        if (index == 0) usleep(100'000);
        return CheckResult{.reason = std::to_string(index)};
      },
      [&](size_t /*index*/, const CheckResult& result) { reasons.push_back(result.reason); });
  EXPECT_THAT(reasons, ElementsAre("0", "1", "2", "3"));
}

TEST(Isolation, BlamesAFailedAssertionOnTheStep) {
  const Finding finding = finding_of([] { SHAKEDOWN_ASSERT(getpid() == 0); });
  EXPECT_THAT(finding.signature(), testing::StartsWith("crash-assertion-some_pass-"));
  EXPECT_EQ(finding.subject, "assertion failed: getpid() == 0");
}

TEST(Isolation, NamesASignal) {
  const Finding finding = finding_of([] { raise(SIGTERM); }, {.jobs = 2});
  EXPECT_EQ(finding.rule, "signal");
  EXPECT_THAT(finding.detail, HasSubstr("SIGTERM"));
}

TEST(Isolation, EndsAStepThatHangs) {
  EXPECT_EQ(finding_of([] { pause(); }, {.step_timeout = std::chrono::seconds(3)}).rule, "timeout");
}

TEST(Isolation, ReportsRunningOutOfMemory) {
  EXPECT_EQ(finding_of([] { throw std::bad_alloc(); }).rule, "out-of-memory");
}

TEST(Isolation, EndsAStepThatTakesTooMuchMemory) {
  const auto hoard = [] {
    [[maybe_unused]] const std::string bytes(size_t{700} << 20, 'x');
    pause();
  };
  EXPECT_EQ(finding_of(hoard, {.memory_limit = size_t{600} << 20}).rule, "out-of-memory");
}

#if __has_feature(address_sanitizer)
TEST(Isolation, ReportsWhatTheSanitizersSee) {
  const Finding overflow = finding_of([] {
    const std::vector<int> numbers(1);
    std::exit(*(numbers.data() + numbers.size()));
  });
  EXPECT_EQ(overflow.rule, "sanitizer");
  EXPECT_THAT(overflow.detail, HasSubstr("heap-buffer-overflow"));

  // Several, as a stale copy of one pointer on the stack would hide its block.
  const auto leak = [] {
    for (int count = 0; count < 10; ++count) new std::array<int, 100>();
  };
  EXPECT_EQ(finding_of(leak).rule, "leak");
}
#endif

TEST(Crash, IsSignedByOurTopFrameAndNotByAddressesOrLines) {
  const auto signature = [](std::string_view frame) {
    const std::string report = "==1==ERROR: AddressSanitizer: use-after-poison\n    #0 0x1 in memcpy\n";
    return crash_finding("opt_cse", 0, report + std::string(frame)).signature();
  };
  const std::string first = signature("    #1 0x55 in shakedown::ssa::merge(Value&) passes/a.cpp:10:3\n");
  EXPECT_EQ(signature("    #1 0x77 in shakedown::ssa::merge(Value&) passes/a.cpp:99:1\n"), first);
  EXPECT_NE(signature("    #1 0x55 in shakedown::ssa::split(Value&) passes/a.cpp:10:3\n"), first);
}

TEST(Crash, HasOneSignatureWhateverWasInlinedAndWhicheverBuildSawIt) {
  const Finding release = crash_finding("opt_cse", 0, R"(UndefinedBehaviorSanitizer:DEADLYSIGNAL
    #0 0x1 in value build/release/core/ssa/value.h:9:1
    #1 0x1 in operator() build/release/passes/ssa/opt_cse.cpp:8:1
    #2 0x1 in merge<int> build/release/passes/ssa/opt_cse.cpp:7:1
    #3 0x2 in shakedown::PassRunner::run() build/release/harness/pass_runner.cpp:5:1)");
  const Finding sanitize =
      crash_finding("opt_cse", 0, R"(a.h:1:2: runtime error: member call on null pointer of type 'T'
    #0 0x3 in bool shakedown::(anonymous namespace)::Cse::merge<int>(int) const /my core/passes/ssa/opt_cse.cpp:7:1)");
  EXPECT_EQ(release.subject, "merge");
  EXPECT_EQ(release.signature(), sanitize.signature());
  EXPECT_THAT(release.detail, testing::Not(HasSubstr("PassRunner")));
  EXPECT_FALSE(needs_sanitizers(release));
  EXPECT_TRUE(needs_sanitizers(sanitize));
}

TEST(Crash, OfALeakIsBlamedOnThePassThatAllocated) {
  const auto leak_in = [](const std::string& pass) {
    const std::string file = " passes/ssa/" + pass + ".cpp:1:1\n";
    return crash_finding("free_shader", 0,
                         "ERROR: LeakSanitizer: detected memory leaks\n    #0 0x1 in malloc\n    #1 0x1 in visit" +
                             file + "    #2 0x1 in shakedown::ssa::" + pass + "(Shader&)" + file);
  };
  EXPECT_EQ(leak_in("opt_cse").pass, "opt_cse");
  EXPECT_NE(leak_in("opt_cse").signature(), leak_in("opt_dce").signature());
  EXPECT_EQ(leak_in("helper").pass, "free_shader");
}

TEST(Crash, OfAnAssertionInTheFolderIsTheSameWhicheverPassCalledIt) {
  const auto signature = [](std::string_view step, const std::string& file) {
    return crash_finding(step, 0, file + ":9: assertion failed: bits > 0\n").signature();
  };
  EXPECT_EQ(signature("opt_algebraic", "core/ssa/fold.cpp"), signature("front_end", "core/ssa/fold.cpp"));
  EXPECT_NE(signature("opt_algebraic", "core/ssa/edit.cpp"), signature("opt_cse", "core/ssa/edit.cpp"));
}

TEST(Crash, IsNotSignedByWhereAHangOrARecursionHappenedToBe) {
  const auto frame = [](const std::string& name) { return "    #1 0x1 in " + name + " passes/" + name + ".cpp:1:1\n"; };
  const std::string top = "    #0 0x1 in abort\n";
  EXPECT_EQ(crash_finding("a", 0, top + frame("leaf") + frame("entry"), Stopped::kForTime).subject, "passes/entry.cpp");
  std::string overflow = "ERROR: AddressSanitizer: stack-overflow\n" + top + frame("leaf");
  for (int turn = 0; turn < 20; ++turn) overflow += frame("pong") + frame("ping");
  EXPECT_EQ(crash_finding("a", 0, overflow).subject, "ping");
}

}  // namespace
}  // namespace shakedown
