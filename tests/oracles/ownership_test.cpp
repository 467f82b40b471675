#include "oracles/ownership/ownership.h"

#include <gmock/gmock.h>

#include "core/alloc/heap.h"
#include "core/alloc/parts.h"
#include "tests/core/alloc/nodes.h"

namespace shakedown {
namespace {

using alloc::make;
using test::make_tree;
using test::Tree;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

Tree& make_part_on(const Tree& owner) { return make<Tree>(owner); }

class Ownership : public testing::Test {
 protected:
  Survey survey(Swept swept = Swept::kNo) { return oracle_.check(*root_, start_, swept); }

  std::string report(Swept swept = Swept::kNo) {
    const std::optional<Finding> finding = survey(swept).finding;
    return finding ? finding->rule + ": " + finding->detail : "";
  }

  alloc::HoldFreedBlocks hold_;
  alloc::Root<Tree> older_ = make_tree();
  alloc::Root<Tree> root_ = make_tree();
  Tree& first_ = root_->add_child();
  Tree& second_ = root_->add_child();
  alloc::Moment start_;
  OwnershipOracle oracle_;
};

TEST_F(Ownership, AcceptsEveryKindOfRightfulPointer) {
  first_.part = &make<Tree>(first_);
  first_.cache = &make<Tree>(first_);
  first_.name.assign(first_, "a name");
  first_.reference = &second_.number;
  second_.reference = &test::make_frozen_tree();
  second_.number = reinterpret_cast<uintptr_t>(&first_);
  EXPECT_EQ(report(Swept::kYes), "");
}

TEST_F(Ownership, DanglingReference) {
  const Tree& gone = make_part_on(*root_);
  second_.reference = &gone.number;
  alloc::free(gone);
  EXPECT_THAT(report(), AllOf(StartsWith("dangling: Tree ("), HasSubstr("made in make_part_on at "),
                              HasSubstr("\nfreed        in "), HasSubstr("Tree > children[1] > reference")));
}

TEST(OwnershipLongAfter, ReportsABlockWhoseOwnersMemoryHasBeenReused) {
  const alloc::Root<Tree> root = make_tree();
  alloc::Root<Tree> owner = make_tree();
  const Tree& stale = make<Tree>(*root);  // Its neighbour, the root, keeps its chunk from being reused.
  alloc::move_to(*owner, stale);
  owner.reset();
  for (size_t bytes = 0; bytes < 8 * alloc::kQuarantineBytes; bytes += 1000) {
    const alloc::Root<Tree> other = make_tree();
    other->name.assign(*other, std::string(1000 + bytes % 7 * 16, 'x'));
  }
  root->reference = &stale;
  EXPECT_EQ(OwnershipOracle().check(*root, alloc::Moment()).finding.value().rule, "dangling");
}

TEST_F(Ownership, DanglingPart) {
  alloc::free(second_);
  EXPECT_THAT(report(), AllOf(StartsWith("dangling"), HasSubstr("is held by   Tree > children[1]")));
}

TEST_F(Ownership, DanglingPointerThatIsNotListed) {
  auto other = make_tree();
  first_.forgotten = other.get();
  other.reset();
  EXPECT_THAT(report(), AllOf(StartsWith("dangling"), HasSubstr("(byte 40)")));
}

TEST_F(Ownership, ReferenceThatTheNextSweepWillLeaveDangling) {
  first_.reference = &make<Tree>(*root_);
  EXPECT_THAT(report(), AllOf(StartsWith("dangling"), HasSubstr("the next sweep will free it")));
}

TEST_F(Ownership, EscapeToAnotherTree) {
  first_.reference = &older_->add_child();
  EXPECT_THAT(report(), AllOf(StartsWith("escape"), HasSubstr("children[0] > reference")));
}

TEST_F(Ownership, EscapeFromTheAllocator) {
  first_.reference = &start_;
  EXPECT_THAT(report(), AllOf(StartsWith("escape"), HasSubstr("outside the allocator")));
}

TEST_F(Ownership, WrongOwner) {
  second_.part = &make_part_on(*root_);
  EXPECT_THAT(report(), AllOf(StartsWith("wrong-owner"), HasSubstr("is held by   Tree > children[1] > part\n"),
                              HasSubstr("but owned by Tree\n")));
  EXPECT_EQ(survey().finding->subject, "Tree from make_part_on");
}

TEST_F(Ownership, WrongOwnerAfterAMoveThatChangesNoByte) {
  second_.part = &make<Tree>(second_);
  EXPECT_EQ(report(), "");
  alloc::move_to(first_, *second_.part);
  EXPECT_THAT(report(), AllOf(StartsWith("wrong-owner"), HasSubstr("last moved")));
}

TEST_F(Ownership, HeldTwice) {
  root_->part = &first_;
  EXPECT_THAT(report(), AllOf(StartsWith("wrong-owner"), HasSubstr("held twice")));
}

TEST_F(Ownership, Unlisted) {
  first_.forgotten = &second_.number;
  EXPECT_THAT(report(), AllOf(StartsWith("unlisted"), HasSubstr("children[0] > (byte 40)")));
}

TEST_F(Ownership, GarbageIsCountedBetweenSweepsAndReportedAfterOne) {
  root_->children.remove(second_);
  EXPECT_EQ(report(), "");
  EXPECT_EQ(survey().garbage_bytes, sizeof(Tree));
  EXPECT_THAT(report(Swept::kYes), AllOf(StartsWith("garbage"), HasSubstr("is owned by  Tree")));
  alloc::sweep(*root_);
  EXPECT_EQ(report(Swept::kYes), "");
}

TEST_F(Ownership, Frozen) {
  Tree& frozen = test::make_frozen_tree();
  {
    const alloc::Root<Tree> refused(&make_part_on(frozen));
    EXPECT_THAT(report(), AllOf(StartsWith("frozen"), HasSubstr("was given a new block in make_part_on")));
  }
  alloc::move_to(frozen, first_);
  EXPECT_THAT(report(), HasSubstr("was given a moved block"));
  alloc::move_to(first_, *frozen.children.first());
  EXPECT_THAT(report(), HasSubstr("was to be moved"));
  alloc::free(*frozen.children.first());
  EXPECT_THAT(report(), HasSubstr("was to be freed"));
}

TEST_F(Ownership, WriteToAFrozenTreeThatTheShaderReaches) {
  Tree& frozen = test::make_frozen_tree();
  first_.reference = &frozen;
  frozen.children.first()->number = 1;
  EXPECT_THAT(report(), AllOf(StartsWith("frozen"), HasSubstr("was written to")));
  EXPECT_EQ(report(), "");

  // As a pass would that inlines the last call of a built-in function, and spoils it.
  first_.reference = nullptr;
  frozen.number = 1;
  EXPECT_THAT(report(), HasSubstr("was written to"));
}

TEST_F(Ownership, WriteToAnyOtherFrozenTreeIsFoundAtTheEnd) {
  test::make_frozen_tree().number = 1;
  EXPECT_EQ(report(), "");
  const std::optional<Finding> finding = check_nothing_left(start_);
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->rule, "frozen");
}

TEST_F(Ownership, TreeThatIsFrozenDuringAStepIsNoLeak) {
  first_.reference = &test::make_frozen_tree();
  EXPECT_EQ(report(), "");
  EXPECT_FALSE(check_nothing_left(start_));
}

TEST_F(Ownership, ScratchThatOutlivesItsPass) {
  alloc::Root<alloc::Scratch> scratch = alloc::make_scratch();
  EXPECT_THAT(report(), AllOf(StartsWith("leak: Scratch"), HasSubstr("outlived the pass")));
  scratch.reset();
  EXPECT_EQ(report(), "");
}

TEST_F(Ownership, BlockThatOutlivesItsShader) {
  alloc::Root<Tree> shader = make_tree();
  const Tree& survivor = make<Tree>(*shader);
  alloc::move_to(*older_, survivor);
  shader.reset();
  const std::optional<Finding> finding = check_nothing_left(start_);
  ASSERT_TRUE(finding);
  EXPECT_EQ(finding->rule, "leak");
  alloc::free(survivor);
  EXPECT_FALSE(check_nothing_left(start_));
}

TEST_F(Ownership, ATreeThatIsCheckedOnceDoesNotHideAChangeToTheShader) {
  EXPECT_EQ(report(), "");
  first_.forgotten = &second_.number;
  {
    const alloc::Moment later;
    const alloc::Root<Tree> other = make_tree();
    EXPECT_FALSE(oracle_.check_once(*other, later).finding);
    other->reference = &first_;
    EXPECT_EQ(oracle_.check_once(*other, later).finding.value().rule, "escape");
  }
  EXPECT_THAT(report(), StartsWith("unlisted"));
}

TEST_F(Ownership, FingerprintSeesChangesButNotCachesOrGarbage) {
  const uint64_t before = survey().fingerprint;
  first_.cache = &make<Tree>(first_);
  make<Tree>(second_);
  EXPECT_EQ(survey().fingerprint, before);
  second_.number = 1;
  EXPECT_NE(survey().fingerprint, before);
}

}  // namespace
}  // namespace shakedown
