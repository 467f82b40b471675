// SHAKEDOWN_OPTIONS, and the files that it names.

#include "harness/lifetimes/diff.h"
#include "harness/lifetimes/read.h"
#include "tests/ralloc/c_program.h"

namespace shakedown::ralloc_test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

class TwoBugs : public CProgram {
 protected:
  TwoBugs() {
    build_passes(R"(
      void parse(Node* shader) { shader->next = make_node(shader); }
      void dominance(Node* shader) { ralloc_free(shader->next->data = ralloc_size(shader, 8)); }
      void liveness(Node* shader) { ralloc_free(shader->next->next = ralloc_size(shader, 8)); })",
                 R"(RUN(shader, parse); RUN(shader, dominance); RUN(shader, liveness); puts("done");)");
  }

  Ending run_with(std::string_view suppressions) const {
    write("déjà vu.supp", suppressions);
    return run(R"(suppressions="déjà vu.supp")");
  }
};

TEST_F(TwoBugs, SuppressionsMatchCallsSitesOffsetsAndTargets) {
  EXPECT_THAT(run_with("dangling:pars"), IsSilent());
  EXPECT_THAT(run_with("*:*gram.c$"), IsSilent());
  EXPECT_THAT(run_with("dangling:^make_node$+*"), IsSilent());
  EXPECT_THAT(run_with("\xef\xbb\xbf# Known.\r\n\r\n dangling:^make_node$+8\r\n"), Finds("dangling after liveness"));
  EXPECT_THAT(run_with("dangling:^make_node$+0-8"), IsSilent());
  EXPECT_THAT(run_with("dangling:^make_node$+1-16"), Finds("dangling after liveness"));
  EXPECT_THAT(run_with("dangling:* -> ^liveness$"), Finds("dangling after dominance"));
  EXPECT_THAT(run_with("escape:*\ndangling:^pars$\ndangling:parse+8\ndangling:make_nod?"),
              Finds("dangling after dominance", "dangling after liveness"));
}

TEST_F(TwoBugs, WrittenSuppressionsSilenceTheNextRun) {
  EXPECT_EQ(run("write_suppressions=known").status, 1);
  const std::string written = read("known");
  EXPECT_THAT(written, HasSubstr("after dominance, with a target from dominance.\ndangling:^make_node$+8\n"));
  EXPECT_EQ(run("write_suppressions=known").status, 1);
  EXPECT_EQ(read("known"), written);
  EXPECT_THAT(run("suppressions=known"), IsSilent());
}

TEST_F(TwoBugs, TheSuppressionsAndOptionsOfTheFirstReleaseStillServe) {
  EXPECT_THAT(run("suppressions=\"" SHAKEDOWN_SOURCE_DIR "/tests/formats/1/ralloc.supp\""), IsSilent());
  const std::string help = run("help=1").errors;
  for (const std::string name :
       {"checks", "suppressions", "write_suppressions", "lifetimes", "log_path", "halt_on_error", "exitcode", "leaks",
        "stack_depth", "fill", "quarantine_mb", "frozen_kb"}) {
    EXPECT_THAT(help, HasSubstr("\n  " + name + "="));
  }
}

TEST_F(TwoBugs, OptionsSetTheStatusTheLogAndTheDepth) {
  EXPECT_EQ(run("exitcode=23").status, 23);
  EXPECT_THAT(run("exitcode=0, log_path=log"), IsSilent());
  EXPECT_THAT(read("log"), HasSubstr("shakedown: 2 findings"));
  const Ending halted = run("halt_on_error=true:stack_depth=1");
  EXPECT_THAT(halted, Finds("dangling after dominance"));
  EXPECT_EQ(halted.out, "");
  EXPECT_THAT(halted.errors, testing::Not(HasSubstr("#1")));
  EXPECT_THAT(run("help=1").errors, HasSubstr("quarantine_mb=2"));
}

TEST_F(TwoBugs, AMistakeIsRefusedWithItsPlace) {
  const auto is_refused = [](const char* message) {
    return testing::AllOf(Field(&Ending::status, 2), Field(&Ending::out, ""),
                          Field(&Ending::errors, HasSubstr(message)));
  };
  EXPECT_THAT(run("chekcs=0"), is_refused("no option `chekcs`"));
  EXPECT_THAT(run("checks"), is_refused("`checks` needs `=`"));
  EXPECT_THAT(run("stack_depth=65"), is_refused("from 1 to 64, not `65`"));
  EXPECT_THAT(run("log_path=\"a"), is_refused("is not closed"));
  EXPECT_THAT(run("checks=0:lifetimes=a"), is_refused("needs checks=1"));
  EXPECT_THAT(run("lifetimes=no/folder"), is_refused("no/folder: No such file"));
  EXPECT_THAT(run("suppressions=absent"), is_refused("absent: No such file"));
  EXPECT_THAT(run("suppressions=."), is_refused("Is a directory"));
  EXPECT_THAT(run_with("# Fine.\ndangle:x"), is_refused("vu.supp:2: expected RULE:PATTERN"));
  EXPECT_THAT(run_with("stale:a -> b"), is_refused("a stale field has no target"));
  EXPECT_THAT(run_with("stale:a+16-8"), is_refused("out of order"));
  EXPECT_THAT(run_with("leak:"), is_refused("vu.supp:1: expected a pattern"));
}

using Suppressions = CProgram;

TEST_F(Suppressions, AStaleFieldHidesOnlyWhatNoOtherPathReaches) {
  build_passes(R"(
    Node* make_link(void* owner) { return rzalloc(owner, Node); }
    void remove_node(Node* shader) {
      Node* dead = shader->data = make_node(shader);
      ralloc_free(dead->data = ralloc_size(shader, 8));
    }
    void put_back(Node* shader) { (shader->next = make_link(shader))->next = shader->data; }
    void drop(Node* shader) { ralloc_free(shader->data); shader->next = NULL; })",
               "RUN(shader, remove_node); RUN(shader, put_back); RUN(shader, drop);");
  write("field", "dangling:^make_shader$+8");
  EXPECT_THAT(run("suppressions=field"), Finds("dangling after remove_node"));
  write("field", "stale:^make_shader$+8");
  const Ending result = run("suppressions=field");
  EXPECT_THAT(result, Finds("dangling after put_back"));
  EXPECT_THAT(result.errors, HasSubstr("make_shader+0 > make_link+0 > make_node+8"));
}

TEST_F(Suppressions, MatchTheClassOfTheHolderAndItsBases) {
  const std::string code = R"(
    namespace ir {
    struct Instruction {
      static void* operator new(size_t size, void* owner) { return rzalloc_size(owner, size); }
      virtual void visit() {}
      void* link;
    };
    struct Value : Instruction {};
    struct Constant : Value {};
    struct Jump : Instruction {};
    }
    void check(ir::Instruction* root, const char* pass) {
      ralloc_free(root->link = make_node(root));
      shakedown_check(root, pass);
      ralloc_free(root);
    }
    int main() {
      check(new (NULL) ir::Constant, "fold");
      check(new (NULL) ir::Jump, "lower");
    })";
  build(code, SHAKEDOWN_C_COMPILER " -x c++ -fno-exceptions", kSharedLibrary + std::string(" -lstdc++"));
  write("base", "dangling:^ir::Value$+8");
  const Ending result = run("suppressions=base");
  EXPECT_THAT(result, Finds("dangling after lower"));
  EXPECT_THAT(result.errors, HasSubstr("of class ir::Jump : ir::Instruction\n"));

  build(code, SHAKEDOWN_C_COMPILER " -x c++ -fno-exceptions -fno-rtti -fno-sanitize=vptr");
  write("own", "dangling:^ir::Jump$+8");
  EXPECT_THAT(run("suppressions=own"), Finds("dangling after fold"));
}

class Lifetimes : public CProgram {
 protected:
  Lifetimes() {
    build_passes(R"(
      int is_faulty;
      void add_source(Node* phi, void* owner) { phi->data = ralloc_size(owner, 40); }
      void add_phi(Node* shader) { add_source(shader->next = make_node(shader), is_faulty ? shader : NULL); }
      void place_phi(Node* shader) {
        add_phi(shader);
        if (!is_faulty) ralloc_steal(shader->next, shader->next->data);
      }
      void remove_phi(Node* shader) { ralloc_free(shader->next); shader->next = NULL; })",
                 "is_faulty = argc > 1; RUN(shader, place_phi); RUN(shader, remove_phi);");
  }

  lifetimes::Record record(const std::string& arguments = "") const {
    EXPECT_THAT(run("lifetimes=record.json", arguments), IsSilent());
    return lifetimes::read_record(read("record.json")).value();
  }
};

TEST_F(Lifetimes, RecordOwnersStepsAndGarbage) {
  const lifetimes::Record faulty = record("faulty");
  const lifetimes::Site& source = faulty.sites.at({"add_source", "block"});
  EXPECT_THAT(source.owners, ElementsAre(Key("block from make_shader")));
  EXPECT_THAT(source.lives, ElementsAre(Pair(lifetimes::Life{"place_phi", "remove_phi", "free_shader"},
                                             lifetimes::Amount{1, 40, 2})));
  EXPECT_EQ(*faulty.find_step("remove_phi"), (lifetimes::Step{"remove_phi", 1, 88, 24, 40, 40}));
  EXPECT_EQ(faulty, record("faulty"));
}

TEST_F(Lifetimes, TheirDiffNamesTheSiteThatChangedOwner) {
  const lifetimes::Diff diff = lifetimes::diff_records(record(), record("faulty"), 5).value();
  EXPECT_THAT(diff.changes, Contains(testing::AllOf(Field(&lifetimes::Change::title, "owner changed"),
                                                    Field(&lifetimes::Change::subject, "block from add_source"))));
}

TEST_F(TwoBugs, ARecordHasTheBrokenRules) {
  EXPECT_EQ(run("lifetimes=record.json").status, 1);
  const lifetimes::Record record = lifetimes::read_record(read("record.json")).value();
  EXPECT_THAT(record.sites.at({"make_node", "block"}).breaches,
              ElementsAre(Key(lifetimes::Breach{"dangling", "dominance"})));
}

}  // namespace
}  // namespace shakedown::ralloc_test
