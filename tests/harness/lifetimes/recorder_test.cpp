// The recorder on small trees of blocks, and the names that it gives.

#include "harness/lifetimes/recorder.h"

#include <gmock/gmock.h>

#include <array>

#include "core/alloc/audit.h"
#include "core/alloc/parts.h"
#include "harness/lifetimes/names.h"
#include "harness/lifetimes/owners.h"
#include "tests/core/alloc/nodes.h"

namespace shakedown::lifetimes {
namespace {

using test::Tree;
using testing::ElementsAre;
using testing::Key;
using testing::Pair;

Tree& make_part(const Tree& owner) { return alloc::make<Tree>(owner); }

class RecordingBlocks : public testing::Test {
 protected:
  bool end(std::string_view step, bool sweeps = false) {
    return recorder_.end_step(step, std::array<const alloc::Object*, 1>{root_.get()}, sweeps);
  }

  // Gives what became of the blocks from make_part().
  Site finish() {
    root_.reset();
    recorder_.end_step("free", {});
    record_ = recorder_.finish(kNever);
    return record_.sites.at({"lifetimes::make_part", "test::Tree"});
  }

  Recorder recorder_;
  alloc::Root<Tree> root_ = test::make_tree();
  Record record_;
};

TEST_F(RecordingBlocks, NamesTheStepsOfBirthGarbageAndFreeing) {
  root_->part = &make_part(*root_);
  end("build");
  end("idle");
  root_->part = nullptr;
  end("remove");
  alloc::sweep(*root_);
  end("sweep", true);
  const Site site = finish();
  EXPECT_THAT(site.lives, ElementsAre(Pair(Life{"build", "remove", "sweep"}, Amount{1, sizeof(Tree), 2})));
  EXPECT_THAT(site.owners, ElementsAre(Key("test::Tree")));
  EXPECT_TRUE(site.breaches.empty());
  EXPECT_EQ(*record_.find_step("remove"),
            (Step{"remove", 1, 2 * sizeof(Tree), sizeof(Tree), sizeof(Tree), sizeof(Tree)}));
}

TEST_F(RecordingBlocks, ThePeakCountsBlocksThatEndWithinTheStep) {
  for (int round = 0; round < 3; ++round) alloc::free(make_part(*root_));
  end("try");
  EXPECT_THAT(finish().lives, ElementsAre(Pair(Life{"try", "", "try"}, Amount{3, 3 * sizeof(Tree), 0})));
  EXPECT_EQ(record_.peak(), 2 * sizeof(Tree));
}

TEST_F(RecordingBlocks, LeavesOutATreeThatIsFrozenAndWhatWasSweptFromIt) {
  Tree& shared = *test::make_tree().release();
  shared.part = &make_part(shared);
  make_part(make_part(shared));
  alloc::sweep(shared);
  alloc::freeze(shared);
  root_->part = &make_part(*root_);
  end("build");
  EXPECT_EQ(finish().total().blocks, 1);
  EXPECT_EQ(record_.peak(), 2 * sizeof(Tree));
}

TEST_F(RecordingBlocks, GoesOnPastAWrongOwner) {
  root_->add_child().part = &make_part(*root_);
  EXPECT_TRUE(end("build"));
  EXPECT_TRUE(end("later"));
  EXPECT_THAT(finish().breaches, ElementsAre(Key(Breach{"wrong-owner", "build"})));
}

TEST_F(RecordingBlocks, StopsAtAPointerToFreedMemory) {
  const Tree& target = make_part(*root_);
  root_->reference = &target;
  alloc::free(target);
  EXPECT_FALSE(end("build"));
  EXPECT_THAT(finish().breaches, ElementsAre(Key(Breach{"dangling", "build"})));
}

TEST_F(RecordingBlocks, StopsAtABlockThatIsHeldTwice) {
  root_->part = root_->cache = &make_part(*root_);
  EXPECT_FALSE(end("build"));
  EXPECT_THAT(finish().breaches, ElementsAre(Key(Breach{"wrong-owner", "build"})));
}

TEST_F(RecordingBlocks, StopsAtAPointerOutOfTheAllocator) {
  root_->part = &make_part(*root_);
  root_->part->reference = this;
  EXPECT_FALSE(end("build"));
  EXPECT_THAT(finish().breaches, ElementsAre(Key(Breach{"escape", "build"})));
}

TEST_F(RecordingBlocks, NotesGarbageThatSurvivesASweep) {
  make_part(*root_);
  end("build");
  end("sweep", true);
  EXPECT_THAT(finish().breaches, ElementsAre(Key(Breach{"garbage", "sweep"})));
}

TEST_F(RecordingBlocks, NamesAFrozenOwnerThatWasAskedFor) {
  const Tree& stray = make_part(test::make_frozen_tree());
  end("fold");
  const Site site = finish();
  EXPECT_THAT(site.owners, ElementsAre(Key("frozen test::Tree")));
  EXPECT_THAT(site.breaches, ElementsAre(Key(Breach{"frozen", "fold"})));
  EXPECT_THAT(site.lives, ElementsAre(Key(Life{"fold", "fold", std::string(kNever)})));
  alloc::free(stray);
  alloc::take_trespasses();
}

TEST(OwnersReport, IndentsSumsAndMarks) {
  const auto root = test::make_tree();
  root->add_child().part = &make_part(*root);
  make_part(*root);
  const std::string report = owners_report(*root);
  EXPECT_THAT(report, testing::ContainsRegex(std::to_string(4 * sizeof(Tree)) + " +[0-9]+  test::Tree"));
  EXPECT_THAT(report, testing::HasSubstr("    test::Tree, from lifetimes::make_part  [wrong-owner]\n"));
  EXPECT_THAT(report, testing::HasSubstr("    test::Tree, from lifetimes::make_part  [garbage]\n"));
}

TEST(StableNames, HaveNothingThatChangesWhenCodeMoves) {
  for (const auto& [signature, name] : std::to_array<std::pair<std::string_view, std::string_view>>({
           {"bool shakedown::ssa::(anonymous namespace)::Splitter::run(Phi &)", "ssa::Splitter::run"},
           {"const std::map<int, shakedown::Type *> &shakedown::table()", "table"},
           {"auto shakedown::ssa::f(Shader &)::(anonymous class)::operator()(int) const", "ssa::f"},
           {"void shakedown::Walk<(lambda at a.cpp:3:7)>::go(F) [F = (lambda at a.cpp:3:7)]", "Walk::go"},
           {"FunctionRef<bool (int)> shakedown::tree::make()", "tree::make"},
           {"Term shakedown::glsl::operator<(Term, Term)", "glsl::operator"},
           {"Term shakedown::glsl::operator_of(Term)", "glsl::operator_of"},
           {"auto shakedown::ssa::(anonymous class)::operator()() const", "ssa::(lambda)"},
       })) {
    EXPECT_EQ(stable_function_name(signature), name);
  }
  const auto lambda = [] {};
  const alloc::Layout layout = {.type = &typeid(std::array<decltype(lambda), 2>), .is_array = true};
  EXPECT_EQ(stable_type_name(&layout), "std::array[]");
}

}  // namespace
}  // namespace shakedown::lifetimes
