#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "core/spirv/reader.h"
#include "oracles/structure/structure.h"
#include "tests/core/spirv/reading.h"

namespace shakedown::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

std::vector<std::string> flow_of(const ssa::ShaderPtr& shader) {
  std::vector<std::string> names = operations(shader);
  std::erase_if(names, [](const std::string& name) {
    return name != "if" && name != "loop" && name != "break" && name != "continue" && name != "return" && name != "phi";
  });
  return names;
}

TEST(ReaderControlFlow, ForLoopNeedsNoFlagAndCanBeUnrolled) {
  constexpr std::string_view kText = "void main() { for (uint i = 0; i < 3; ++i) w[i] += i; }";
  EXPECT_THAT(flow_of(compile(kText)), ElementsAre("loop", "if", "break"));
  EXPECT_THAT(run_checked(compile(kText, {"lower_vars_to_ssa"}), "opt_loop_unroll"), ChangedAndClean());
}

TEST(ReaderControlFlow, ContinueInAWhileLoopIsAJump) {
  const auto shader = compile("void main() { while (w[0] < 9) { if (++w[0] % 2 == 0) continue; w[1] += w[0]; } }");
  EXPECT_THAT(flow_of(shader), ElementsAre("loop", "if", "break", "if", "continue"));
  EXPECT_THAT(run(shader, {0, 0}), ElementsAre(9, 1 + 3 + 5 + 7 + 9));
}

TEST(ReaderControlFlow, PlainSwitchIsARowOfIfs) {
  const auto shader = compile(R"(void main() {
    switch (w[0]) { case 1: case 7: w[1] = 10; break; default: w[1] = 20; break; case 2: w[1] = 30; break; }
  })");
  EXPECT_THAT(flow_of(shader), ElementsAre("if", "if", "if"));
  for (const auto& [selector, result] : std::map<uint32_t, uint32_t>{{0, 20}, {1, 10}, {2, 30}, {7, 10}}) {
    EXPECT_THAT(run(shader, {selector, 0}), ElementsAre(selector, result));
  }
}

TEST(ReaderControlFlow, CasesFallThroughTheDefaultWithoutALoop) {
  const auto shader = compile(R"(void main() {
    switch (w[0]) { case 1: w[1] += 1; default: w[1] += 2; case 2: w[1] += 4; break; case 3: w[1] += 8; }
  })");
  EXPECT_THAT(flow_of(shader), Not(Contains("loop")));
  for (const auto& [selector, result] : std::map<uint32_t, uint32_t>{{0, 6}, {1, 7}, {2, 4}, {3, 8}}) {
    EXPECT_THAT(run(shader, {selector, 0}), ElementsAre(selector, result));
  }
}

TEST(ReaderControlFlow, LargeSwitchDoesNotNest) {
  std::string text = "void main() { switch (w[0]) {";
  for (int label = 0; label < 300; ++label) text += fmt::format("case {}: ++w[1];", label);
  EXPECT_THAT(run(text + "} }", {100, 0}), ElementsAre(100, 200));
}

TEST(ReaderControlFlow, CaseThatIsFallenIntoTakesOneIf) {
  std::string text = "void main() { switch (w[0]) {";
  for (int label = 0; label < 20; ++label) text += fmt::format("case {}: ++w[1];", label);
  const auto shader = compile(text + "} }");
  EXPECT_LT(ssa::collect_constructs<ssa::If>(shader->entry_point().blocks()).size(), 25);
  for (const uint32_t selector : {0, 1, 19, 20})
    EXPECT_THAT(run(shader, {selector, 0}), ElementsAre(selector, 20 - selector));
}

TEST(ReaderControlFlow, SelectorOf64BitsComparesBothHalves) {
  const auto shader =
      compile(Assembly{.header = "OpCapability Int64", .declarations = "%ulong = OpTypeInt 64 0", .body = R"(
    %x = OpLoad %uint %w0
    %wide = OpUConvert %ulong %x
    %high = OpShiftLeftLogical %ulong %wide %x
    OpSelectionMerge %end None
    OpSwitch %high %end 0x2000000000 %hit 0 %miss
    %hit = OpLabel
    OpBranch %end
    %miss = OpLabel
    OpBranch %end
    %end = OpLabel
    %result = OpPhi %uint %u1 %hit %u2 %miss %u3 %entry
    OpStore %w0 %result
    OpReturn)"}
                  .text());
  EXPECT_THAT(run(shader, {32}), ElementsAre(1));
  EXPECT_THAT(run(shader, {0}), ElementsAre(2));
  EXPECT_THAT(run(shader, {33}), ElementsAre(3));
}

TEST(ReaderControlFlow, PhisOfASingleBlockLoopSwapAtOnce) {
  const auto shader = compile(Assembly{.declarations = R"(
    %Pair = OpTypeStruct %uint %uint
    %first = OpConstantComposite %Pair %u1 %u2
    %second = OpConstantComposite %Pair %u3 %u4)",
                                       .body = R"(
    %trips = OpLoad %uint %w0
    OpBranch %loop
    %loop = OpLabel
    %a = OpPhi %Pair %first %entry %b %loop
    %b = OpPhi %Pair %second %entry %a %loop
    %x = OpPhi %uint %u1 %entry %y %loop
    %y = OpPhi %uint %u2 %entry %x %loop
    %i = OpPhi %uint %u0 %entry %next %loop
    %next = OpIAdd %uint %i %u1
    %again = OpULessThan %bool %next %trips
    OpLoopMerge %end %loop None
    OpBranchConditional %again %loop %end
    %end = OpLabel
    %member = OpCompositeExtract %uint %a 1
    OpStore %w0 %member
    OpStore %w1 %x
    OpReturn)"}
                                  .text());
  EXPECT_TRUE(shader->entry_point().registers().empty());
  EXPECT_THAT(run(shader, {2, 0}), ElementsAre(4, 2));
  EXPECT_THAT(run(shader, {3, 0}), ElementsAre(2, 1));
}

TEST(ReaderControlFlow, MergeBlockMayComeBeforeTheArms) {
  const auto shader = compile(Assembly{.body = R"(
    %x = OpLoad %uint %w0
    %test = OpUGreaterThan %bool %x %u2
    OpSelectionMerge %end None
    OpBranchConditional %test %large %end
    %end = OpLabel
    %result = OpPhi %uint %u0 %entry %twice %large
    OpStore %w0 %result
    OpReturn
    %large = OpLabel
    %twice = OpIAdd %uint %x %x
    OpBranch %end)"}
                                  .text());
  EXPECT_THAT(run(shader, {2}), ElementsAre(0));
  EXPECT_THAT(run(shader, {3}), ElementsAre(6));
}

// A random structured function, which can be written as assembly or followed directly. Each block mixes its number
// into a hash, and branches on that; the result is the hash of the whole path.
class RandomFlow {
 public:
  explicit RandomFlow(uint32_t seed) : random_(seed) { fill(add(), kNone, {}, 3); }

  std::string text() const {
    std::string constants = "%factor = OpConstant %uint 2654435761\n%half = OpConstant %uint 16\n";
    std::string body = "%input = OpLoad %uint %w0\nOpBranch %b0\n";
    for (const size_t block : order_) {
      constants += fmt::format("%n{0} = OpConstant %uint {0}\n", block + kFirstNumber);
      body += block_text(block);
    }
    return Assembly{.declarations = constants, .body = body}.text();
  }

  // Nothing if the path is too long.
  std::optional<uint32_t> follow(uint32_t hash) const {
    size_t at = 0;
    for (int step = 0; step < 300; ++step) {
      hash = (hash + static_cast<uint32_t>(at + kFirstNumber)) * 2654435761U;
      const Block& block = blocks_[at];
      if (block.targets.empty()) return hash;
      at = block.targets[(hash >> 16) % block.targets.size()];
    }
    return std::nullopt;
  }

 private:
  static constexpr size_t kNone = ~size_t{0};
  static constexpr size_t kFirstNumber = 100;

  struct Block {
    std::vector<size_t> targets;  // At most four. For a switch, the default is the last.
    std::string merge;
    bool is_switch = false;
  };

  // Where a branch may go, other than onwards.
  struct Exits {
    size_t selection = kNone;
    size_t cases = kNone;
    size_t loop = kNone;
    size_t latch = kNone;
    bool may_return = true;
  };

  size_t below(size_t bound) { return random_() % bound; }

  size_t add() {
    blocks_.emplace_back();
    return blocks_.size() - 1;
  }

  void end(size_t block, std::vector<size_t> targets, std::string merge = {}, bool is_switch = false) {
    blocks_[block] = {std::move(targets), std::move(merge), is_switch};
    order_.push_back(block);
  }

  size_t pick_exit(const Exits& exits) {
    return std::array{exits.selection, exits.cases, exits.loop, exits.latch}[below(4)];
  }

  // Code from `block` on, which ends by going to `next`, by some exit, or by a return.
  void fill(size_t block, size_t next, const Exits& exits, int depth) {
    for (size_t count = depth == 3 ? 2 : below(3); count > 0; --count) {
      const size_t after = add();
      const size_t choice = depth > 0 ? below(5) : 4;
      if (choice <= 1) add_selection(block, after, exits, depth - 1);
      if (choice == 2) add_loop(block, after, exits, depth - 1);
      if (choice == 3) add_switch(block, after, exits, depth - 1);
      if (choice == 4) add_test(block, after, pick_exit(exits));
      block = after;
    }
    if (const size_t exit = pick_exit(exits); exit != kNone && below(3) == 0) next = exit;
    const bool returns = next == kNone || (exits.may_return && below(12) == 0);
    end(block, returns ? std::vector<size_t>{} : std::vector{next});
  }

  void add_test(size_t block, size_t onwards, size_t exit, std::string merge = {}) {
    std::vector targets = {onwards};
    if (exit != kNone) targets.insert(targets.begin() + static_cast<std::ptrdiff_t>(below(2)), exit);
    end(block, std::move(targets), std::move(merge));
  }

  void add_selection(size_t block, size_t merge, Exits exits, int depth) {
    const std::vector arms = {add(), below(2) == 0 ? add() : merge};
    end(block, arms, fmt::format("OpSelectionMerge %b{} None", merge));
    exits.selection = merge;
    for (const size_t arm : arms) {
      if (arm != merge) fill(arm, merge, exits, depth);
    }
  }

  void add_loop(size_t block, size_t merge, const Exits& exits, int depth) {
    const size_t header = add();
    const size_t body = add();
    const size_t latch = add();
    end(block, {header});
    add_test(header, body, below(2) == 0 ? merge : kNone, fmt::format("OpLoopMerge %b{} %b{} None", merge, latch));
    fill(body, latch, {.loop = merge, .latch = latch, .may_return = exits.may_return}, depth);
    size_t last = latch;
    if (below(3) == 0) {
      last = add();
      fill(latch, last, {.may_return = false}, std::min(depth, 1));
    }
    add_test(last, header, below(2) == 0 ? merge : kNone);
  }

  void add_switch(size_t block, size_t merge, Exits exits, int depth) {
    std::vector<size_t> arms(1 + below(4));
    for (size_t& arm : arms) arm = below(5) == 0 ? merge : add();
    end(block, arms, fmt::format("OpSelectionMerge %b{} None", merge), true);
    exits.selection = kNone;
    exits.cases = merge;
    for (size_t index = 0; index < arms.size(); ++index) {
      const bool falls = index + 1 < arms.size() && below(2) == 0;
      if (arms[index] != merge) fill(arms[index], falls ? arms[index + 1] : merge, exits, depth);
    }
  }

  // A block with one way in uses its predecessor's hash directly, so that values cross the edges without phis too.
  std::string hash_on_entry(size_t block) const {
    std::vector<size_t> sources;
    for (const size_t other : order_) {
      if (std::ranges::count(blocks_[other].targets, block) != 0) sources.push_back(other);
    }
    if (sources.empty()) return "OpCopyObject %uint %input";
    if (sources.size() == 1) return fmt::format("OpCopyObject %uint %h{}", sources[0]);
    std::string phi = "OpPhi %uint";
    for (const size_t source : sources) phi += fmt::format(" %h{0} %b{0}", source);
    return phi;
  }

  std::string block_text(size_t index) const {
    const auto& [targets, merge, is_switch] = blocks_[index];
    std::string text = fmt::format(R"(%b{0} = OpLabel
      %in{0} = {1}
      %sum{0} = OpIAdd %uint %in{0} %n{2}
      %h{0} = OpIMul %uint %sum{0} %factor
    )",
                                   index, hash_on_entry(index), index + kFirstNumber);
    if (targets.empty()) return text + fmt::format("OpStore %w0 %h{}\nOpReturn\n", index);
    if (targets.size() == 1 && !is_switch) return text + fmt::format("{}\nOpBranch %b{}\n", merge, targets[0]);
    text += fmt::format(R"(%top{0} = OpShiftRightLogical %uint %h{0} %half
      %way{0} = OpUMod %uint %top{0} %u{1}
      %first{0} = OpIEqual %bool %way{0} %u0
      {2}
    )",
                        index, targets.size(), merge);
    if (!is_switch)
      return text + fmt::format("OpBranchConditional %first{} %b{} %b{}\n", index, targets[0], targets[1]);
    text += fmt::format("OpSwitch %way{} %b{}", index, targets.back());
    for (size_t way = 0; way + 1 < targets.size(); ++way) text += fmt::format(" {} %b{}", way, targets[way]);
    return text + "\n";
  }

  std::mt19937 random_;
  std::vector<Block> blocks_;
  std::vector<size_t> order_;
};

TEST(ReaderControlFlow, RandomFunctionsTakeThePathsOfTheirGraphs) {
  constexpr uint32_t kFunctions = 500;
  constexpr uint32_t kValidated = 10;  // The validator takes far longer than the rest.
  constexpr uint32_t kInputs = 8;
  uint32_t compared = 0;
  for (uint32_t seed = 0; seed < kFunctions; ++seed) {
    const RandomFlow flow(seed);
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Words words = assemble(flow.text());
    if (seed < kValidated) EXPECT_EQ(validation_error(words), std::nullopt);
    const Expected<ssa::ShaderPtr> shader = spirv::read(words);
    ASSERT_TRUE(shader) << shader.error().message;
    const std::optional<Finding> finding = check_structure(**shader);
    ASSERT_FALSE(finding) << finding->report("random");
    for (uint32_t input = 0; input < kInputs; ++input) {
      const std::optional<uint32_t> expected = flow.follow(input);
      if (!expected) continue;
      ASSERT_THAT(run(*shader, {input}), ElementsAre(*expected)) << flow.text();
      ++compared;
    }
  }
  EXPECT_GT(compared, kFunctions * kInputs / 2);
}

}  // namespace
}  // namespace shakedown::test
