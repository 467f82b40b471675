// Each rule fires, names the pass, and stays quiet on the healthy code that looks most like it.

#include "tests/ralloc/c_program.h"

namespace shakedown::ralloc_test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

using Dangling = CProgram;
using Escape = CProgram;
using Garbage = CProgram;
using Frozen = CProgram;
using Leak = CProgram;
using Misuse = CProgram;

TEST_F(Dangling, NamesThePassThePathAndThreeStacks) {
  build_passes(R"(
    void name_it(Node* node) { node->data = ralloc_strdup(node, "x"); }
    void parse(Node* shader) { name_it(shader->next = make_node(shader)); }
    void drop_name(Node* node) { ralloc_free(node->data); }
    void rename_all(Node* shader) { drop_name(shader->next); })",
               R"(RUN(shader, parse); RUN(shader, rename_all); RUN(shader, nothing); puts("done");)");
  const Ending result = run();
  EXPECT_THAT(result, Finds("dangling after rename_all"));
  EXPECT_THAT(
      result.errors,
      AllOf(HasSubstr("make_shader+0 > make_node+8"),
            ContainsRegex("holder +block of 24 bytes\n +made in\n +#0 make_node [^\n]*program.c:[0-9]+\n +#1 parse "),
            ContainsRegex("target +string of 2 bytes\n +made in\n +#0 name_it "),
            ContainsRegex("freed in\n +#0 drop_name [^\n]*\n +#1 rename_all ")));
  EXPECT_EQ(result.out, "done\n");
  EXPECT_THAT(run("checks=0"), IsSilent());
}

TEST_F(Dangling, FollowsAndReportsPointersIntoTheMiddleOfABlock) {
  build_passes(R"(
    void remove_without_unlinking(Node* shader) {
      Node* first = make_node(shader);
      Node* second = make_node(shader);
      shader->data = &first->data;
      first->data = &second->value;
      ralloc_free(second);
    })",
               "RUN(shader, remove_without_unlinking);");
  EXPECT_THAT(run(), Finds("dangling after remove_without_unlinking"));
}

TEST_F(Dangling, ReportsEachSiteAndOffsetOnce) {
  build_passes(R"(
    void* freed(void) { void* block = ralloc_size(NULL, 8); ralloc_free(block); return block; }
    void push(Node* shader) { Node* node = make_node(shader); node->next = shader->next; shader->next = node; }
    void many(Node* shader) { for (int i = 0; i < 50; i++) { push(shader); shader->next->data = freed(); } }
    void same_field(Node* shader) { push(shader); shader->next->data = freed(); }
    void other_field(Node* shader) { push(shader); shader->next->value = (long)freed(); }
    void elements(Node* shader) {
      void** table = shader->data = ralloc_array_size(shader, sizeof(void*), 20);
      for (int i = 0; i < 20; i++) table[i] = freed();
    })",
               "RUN(shader, many); RUN(shader, same_field); RUN(shader, other_field); RUN(shader, elements);");
  EXPECT_THAT(run(), Finds("dangling after many", "dangling after other_field", "dangling after elements"));
}

TEST_F(Dangling, SeesThroughEveryWayOfFreeing) {
  build_passes(R"(
    void** holder(Node* shader, int word) { return (void**)(shader->data = rzalloc_size(shader, 64)) + word; }
    void resize(Node* shader) { reralloc_size(shader, *holder(shader, 0) = ralloc_size(shader, 9), 10); }
    void with_owner(Node* shader) {
      void* scratch = ralloc_context(NULL);
      *holder(shader, 1) = make_node(scratch);
      ralloc_free(scratch);
    }
    void sweep(Node* shader) {
      void* gc = gc_context(shader);
      *holder(shader, 2) = gc_alloc_size(gc, 32, 8);
      gc_sweep_start(gc);
      gc_sweep_end(gc);
    }
    void* make_token(void* linear) { return linear_alloc_child(linear, 12); }
    void lex(Node* shader) {
      void* linear = linear_context(shader);
      linear_strdup(linear, "first");
      *holder(shader, 3) = make_token(linear);
      linear_free_context(linear);
    })",
               "RUN(shader, resize); RUN(shader, with_owner); RUN(shader, sweep); RUN(shader, lex);");
  const Ending result = run();
  EXPECT_THAT(result, Finds("dangling after resize", "dangling after with_owner", "dangling after sweep",
                            "dangling after lex"));
  EXPECT_THAT(result.errors, AllOf(HasSubstr("with its owners, from with_owner"),
                                   ContainsRegex("linear child of 12 bytes\n +made in\n +#0 make_token")));
}

TEST_F(Dangling, OutlastsAPassThatFreesFarMoreThanTheQuarantine) {
  build_passes(R"(
    void churn(Node* shader) {
      ralloc_free(shader->data = ralloc_size(shader, 1000));
      for (int i = 0; i < 20000; i++) ralloc_free(ralloc_size(shader, 1000));
      for (int i = 0; i < 5000; i++) ralloc_size(shader, 1000);
    })",
               "RUN(shader, churn);");
  EXPECT_THAT(run(), Finds("dangling after churn"));
}

TEST_F(Dangling, NeverTurnsIntoAnEscapeByReuse) {
  build_passes(R"(
    void drop(Node* shader) { ralloc_free(shader->data = ralloc_size(shader, 1000)); }
    void* elsewhere;
    void churn(Node* shader) {
      ralloc_free(elsewhere);
      elsewhere = ralloc_context(NULL);
      for (int i = 0; i < 2000; i++) ralloc_size(elsewhere, 1000);
    })",
               "RUN(shader, drop); for (int i = 0; i < 10; i++) RUN(shader, churn);");
  EXPECT_THAT(run("quarantine_mb=1"), Finds("dangling after drop"));
}

TEST_F(Dangling, PassesOverStaleBytesAndUnreachableHolders) {
  build_passes(R"(
    void litter(Node* shader) {
      void* linear = linear_context(shader);
      Node* dead = linear_zalloc_child(linear, sizeof(Node));
      shader->next = linear_zalloc_child(linear, sizeof(Node));
      ralloc_free(make_node(shader)->data = dead->data = make_node(shader));
      for (int i = 0; i < 3000; i++) {
        void** words = ralloc_size(shader, 1024);
        for (int word = 0; word < 128; word++) words[word] = words;
        ralloc_free(words);
      }
    }
    void leave_unset(Node* shader) { shader->data = reralloc_size(shader, ralloc_size(shader, 600), 1024); })",
               "for (int i = 0; i < 4; i++) { RUN(shader, litter); RUN(shader, leave_unset); }");
  EXPECT_THAT(run("quarantine_mb=1"), IsSilent());
}

TEST_F(Dangling, IsNotASmallNumberBesideHalfOfAnOldPointer) {
  build(R"(
    #include <stdint.h>
    #include <sys/mman.h>
    int main(void) {
      /* It leaves a hole for slabs around a multiple of 4 GiB. */
      const uintptr_t wide = 1UL << 32, half_hole = 16 << 20;
      const uintptr_t start = (uintptr_t)mmap(NULL, 3 * wide, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      const uintptr_t middle = (start + 2 * wide) / wide * wide;
      munmap((void*)(middle - half_hole), 2 * half_hole);

      void* scratch = ralloc_context(NULL);
      int below = 0, above = 0;
      for (int i = 0; i < 200000 && !(below && above); i++) {
        const uintptr_t block = (uintptr_t)ralloc_size(scratch, 1000);
        below |= middle - block < half_hole;
        above |= block - middle < half_hole;
      }
      assert(below && above);
      uintptr_t* fields = ralloc_array(NULL, uintptr_t, 2000);
      for (int i = 0; i < 2000; i++) fields[i] = middle + (i - 1000) * 500;
      ralloc_free(scratch);
      shakedown_check(fields, "fold");
    })");
  EXPECT_THAT(run(), IsSilent());
}

TEST_F(Dangling, TakesTheChildrenOfAnEmptyContextAsRoots) {
  build(R"(
    int main(void) {
      void* context = ralloc_context(NULL);
      ralloc_free(make_node(context)->data = make_node(context));
      shakedown_check(context, "fold");
      ralloc_free(context);
    })");
  EXPECT_THAT(run(), Finds("dangling after fold"));
}

TEST_F(Escape, IsAPointerToAnotherTreeOrToASibling) {
  build(R"(
    void* everything;
    void* other;
    void remember_owner(Node* shader) { shader->value = (long)everything; }
    void borrow(Node* shader) { shader->data = ralloc_strdup(other, "name"); }
    void misplace(Node* shader) { shader->next = make_node(everything); }
    int main(void) {
      other = ralloc_context(NULL);
      Node* shader = make_shader(everything = ralloc_context(NULL));
      RUN(shader, remember_owner); RUN(shader, borrow); RUN(shader, misplace); RUN(shader, nothing);
    })");
  const Ending result = run();
  EXPECT_THAT(result, Finds("escape after borrow", "escape after misplace"));
  EXPECT_THAT(result.errors, HasSubstr("owned by blocks from main"));
}

TEST_F(Escape, IsSeenThoughNoReachableByteChanged) {
  build_passes(
      R"(
    void* other;
    void parse(Node* shader) { shader->next = make_node(ralloc_context(shader)); shader->data = make_node(shader); }
    void count(Node* shader) { shader->value++; }
    void give_away(Node* shader) { ralloc_steal(other = ralloc_context(NULL), ralloc_parent(shader->next)); }
    void drop(Node* shader) { ralloc_free(other); })",
      "RUN(shader, parse); RUN(shader, count); RUN(shader, give_away); RUN(shader, count); RUN(shader, drop);");
  EXPECT_THAT(run(), Finds("escape after give_away", "dangling after drop"));
}

TEST_F(Escape, IsNotAPointerBetweenChildrenOfOneLinearContext) {
  build_passes("", R"(
    linear_ctx* linear = linear_context(shader);
    Node* large = linear_zalloc_child(linear, 10000);
    large->next = linear_zalloc_child(linear, sizeof(Node));
    large->next->next = large;
    RUN(large, nothing); RUN(large->next, nothing);)");
  EXPECT_THAT(run(), IsSilent());
}

TEST_F(Escape, IsMendedByStealingOrFreezing) {
  build_passes(R"(
    void steal(Node* shader) { ralloc_steal(shader, shader->next = make_node(NULL)); }
    void use_built_in(Node* shader) {
      void* built_ins = ralloc_context(NULL);
      shader->data = make_node(built_ins);
      shakedown_freeze(built_ins);
    })",
               "RUN(shader, steal); RUN(shader, use_built_in);");
  EXPECT_THAT(run(), IsSilent());
}

TEST_F(Garbage, IsReportedOnlyAfterASweepAndWithoutWhatItOwns) {
  build_passes(R"(
    void analyse(Node* shader) { make_node(ralloc_size(shader, 100)); }
    void keep(Node* shader) {
      shader->next = make_node(ralloc_context(shader));
      shader->next->data = gc_alloc_size(gc_context(shader), 8, 8);
      void* linear = linear_context(shader);
      linear_alloc_child(linear, 10000);
      shader->data = linear_strdup(linear, "kept");
    })",
               R"(RUN(shader, keep); shakedown_check_sweep(shader, "first_sweep");
                  RUN(shader, analyse); shakedown_check_sweep(shader, "second_sweep");)");
  const Ending result = run();
  EXPECT_THAT(result, Finds("garbage after second_sweep"));
  EXPECT_THAT(result.errors, ContainsRegex("block of 100 bytes\n +made in\n +#0 analyse"));
}

TEST_F(Frozen, ReportsEachKindOfChangeAndLetsItHappen) {
  build_passes(R"(
    Node *frozen, *parts[3];
    void allocate(Node* shader) { assert(ralloc_parent(ralloc_size(frozen, 1)) == frozen); }
    void move_to(Node* shader) { ralloc_steal(frozen, make_node(shader)); }
    void move_from(Node* shader) { ralloc_steal(shader, parts[0]); parts[0]->value = 1; }
    void resize(Node* shader) { reralloc_size(frozen, parts[1], 100); }
    void free_from(Node* shader) { ralloc_free(parts[2]); }
    void write_to(Node* shader) { frozen->value = 7; }
    void free_all(Node* shader) { ralloc_free(frozen); })",
               R"(frozen = make_node(NULL);
                  for (int i = 0; i < 3; i++) parts[i] = make_node(frozen);
                  shakedown_freeze(frozen);
                  RUN(shader, nothing); RUN(shader, allocate); RUN(shader, move_to); RUN(shader, move_from);
                  RUN(shader, resize); RUN(shader, free_from); RUN(shader, write_to); RUN(shader, free_all);)");
  const Ending result = run();
  EXPECT_THAT(result, Finds("frozen after allocate", "frozen after move_to", "frozen after move_from",
                            "frozen after resize", "frozen after free_from", "frozen after write_to"));
  EXPECT_THAT(result.errors, HasSubstr("written to, at offset 16"));
}

TEST_F(Frozen, FindsAWriteThatNoCheckHadTimeFor) {
  build_passes(R"(
    Node *used, *unused;
    void write_both(Node* shader) { shader->next = used; used->value = 1; unused->next = unused; })",
               R"(void* linear = linear_context(NULL);
                  used = linear_zalloc_child(linear, sizeof(Node));
                  unused = linear_zalloc_child(linear, sizeof(Node));
                  shakedown_freeze(linear);
                  RUN(shader, write_both);)");
  EXPECT_THAT(run("frozen_kb=0"), Finds("frozen after write_both", "frozen outside any pass"));
}

TEST_F(Frozen, SearchesALargeTreeInTurns) {
  build_passes("", R"(
    void* built_ins = ralloc_context(NULL);
    Node* nodes[100];
    for (int i = 0; i < 100; i++) nodes[i] = make_node(built_ins);
    shakedown_freeze(built_ins);
    nodes[3]->value = 1;
    for (int i = 0; i < 3000; i++) RUN(shader, nothing);
    nodes[50]->next = nodes[0];
    ralloc_free(built_ins);)");
  const Ending result = run("frozen_kb=1");
  EXPECT_THAT(result, Finds("frozen after nothing", "frozen outside any pass"));
  EXPECT_THAT(result.errors, HasSubstr("An earlier pass may have done it"));
}

TEST_F(Leak, NamesThePassThatLostItsScratch) {
  build_passes("void unroll(Node* shader) { make_node(ralloc_context(NULL)); }",
               "RUN(shader, nothing); RUN(shader, unroll); RUN(shader, nothing);");
  EXPECT_THAT(run(), Finds("leak after unroll"));
  EXPECT_THAT(run("leaks=0"), IsSilent());
}

TEST_F(Leak, SparesRootsThatAreFreedLaterOrStillHeld) {
  build_passes(R"(
    Node* volatile cache;
    __thread void* volatile per_thread;
    void fill_caches(Node* shader) {
      cache = make_node(NULL);
      cache->next = make_node(NULL);
      cache->next->next = make_node(NULL);
      per_thread = ralloc_context(NULL);
      make_node(ralloc_autofree_context());
    })",
               R"(Node* second = make_shader(NULL);
                  RUN(shader, fill_caches); RUN(second, nothing);
                  ralloc_free(second);
                  ralloc_size(NULL, 5);)");
  EXPECT_THAT(run(), IsSilent());
  EXPECT_THAT(run("leaks=2"), Finds("leak outside any pass"));
}

TEST_F(Misuse, EndsTheProgramWithTheCauseAndTheCaller) {
  build_passes("", R"(
    Node* node = make_node(shader);
    switch (argv[1][0]) {
      case 'a': ralloc_free(node); ralloc_free(node); break;
      case 'b': ralloc_size(&argc, 1); break;
      case 'c': ralloc_free(&node->value); break;
      case 'd': ralloc_steal(node, shader); break;
      case 'e': linear_alloc_child(node, 1); break;
      case 'f': ralloc_free(node); shakedown_check(node, "late"); break;
    }
    puts("went on");)");
  const auto expect = [&](const char* which, const char* message) {
    const Ending result = run("", which);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.errors, AllOf(HasSubstr(message), ContainsRegex("called in\n +#0 main")));
  };
  expect("a", "dangling in ralloc_free, which was given a freed block");
  expect("b", "ralloc_size was given a pointer that is not from ralloc");
  expect("c", "ralloc_free was given a pointer into the middle of a block");
  expect("d", "ralloc_steal was given a block, and an owner that is or belongs to that block");
  expect("e", "linear_alloc_child was given a block that is no linear context");
  expect("f", "dangling in shakedown_check");
}

}  // namespace
}  // namespace shakedown::ralloc_test
