// The ways in which a program can be built and can use the library.

#include <string>

#include "tests/ralloc/c_program.h"

namespace shakedown::ralloc_test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr bool kIsSanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);

using Linking = CProgram;

// One frame has a size that is known only as it runs, one is realigned, and one is inlined.
constexpr std::string_view kAwkwardFrames = R"(
  #define APART __attribute__((noinline))
  void* volatile sink;
  static inline __attribute__((always_inline)) void inlined(Node* shader) { ralloc_free(shader->data); sink = 0; }
  APART void plain(Node* shader) { inlined(shader); sink = 0; }
  APART void aligned(Node* shader) { _Alignas(64) char bytes[64]; sink = bytes; plain(shader); sink = 0; }
  APART void variable(Node* shader, int size) { char bytes[size]; sink = bytes; aligned(shader); sink = 0; }
  int main(int argc, char** argv) {
    Node* shader = make_shader(NULL);
    for (int size = argc; size < 2000; size *= 3) {
      shader->data = ralloc_size(shader, 8);
      variable(shader, size);
    }
    shakedown_check(shader, "fold");
  })";

void expect_whole_stack(const Ending& result) {
  EXPECT_THAT(result, Finds("dangling after fold"));
  EXPECT_THAT(result.errors, ContainsRegex("#0 inlined .*#1 plain .*#2 aligned .*#3 variable .*#4 main "));
}

TEST_F(Linking, StacksNeedNoFramePointers) {
  build(kAwkwardFrames, SHAKEDOWN_C_COMPILER " -O2 -fomit-frame-pointer");
  expect_whole_stack(run());
}

TEST_F(Linking, CallersAtTheSameDepthHaveTheirOwnStacks) {
  build_passes(R"(
    void* allocate(Node* shader) { return ralloc_size(shader, 8); }
    void one(Node* shader) { shader->data = allocate(shader); }
    void other(Node* shader) { shader->data = allocate(shader); })",
               R"(for (int i = 0; i < 10 + argc; i++) (i % 2 == 0 ? one : other)(shader);
                  ralloc_free(shader->data);
                  RUN(shader, nothing);)");
  EXPECT_THAT(run().errors, ContainsRegex("#0 allocate [^\n]*\n +#1 one "));
  EXPECT_THAT(run("", "again").errors, ContainsRegex("#0 allocate [^\n]*\n +#1 other "));
}

TEST_F(Linking, FunctionsHaveNamesWithoutDebugInformation) {
  build(kAwkwardFrames, SHAKEDOWN_C_COMPILER, kSharedLibrary + std::string(" -g0"));
  EXPECT_THAT(run().errors, HasSubstr("#0 plain program+0x"));
}

TEST_F(Linking, TheSiteOfACxxObjectIsWhereItSaysNew) {
  build(R"(
    namespace ir {
    struct Call {
      static void* operator new(size_t size, void* owner) { return rzalloc_size(owner, size); }
      void* callee;
    };
    Call* make_call(void* owner, int) { return new (owner) Call; }
    }
    int main() {
      ir::Call* call = ir::make_call(NULL, 0);
      ralloc_free(call->callee = make_node(call));
      shakedown_check(call, "inline");
    })",
        SHAKEDOWN_C_COMPILER " -x c++ -fno-exceptions");
  EXPECT_THAT(run("write_suppressions=known").errors, HasSubstr("dangling:^ir::make_call$+0"));
  EXPECT_THAT(run("suppressions=known"), IsSilent());
}

TEST_F(Linking, ALocalMethodHasOneNameInEveryBuild) {
  for (const char* flags : {" -gline-tables-only", " -g0"}) {
    build(R"(
      namespace {
      struct Reader {
        static void** read() { return ralloc(NULL, void*); }
      };
      }
      int main() {
        void** root = Reader::read();
        ralloc_free(*root = make_node(root));
        shakedown_check(root, "read");
      })",
          SHAKEDOWN_C_COMPILER " -x c++ -fno-exceptions", kSharedLibrary + std::string(flags));
    EXPECT_THAT(run().errors, HasSubstr("dangling:^Reader::read$+0"));
  }
}

TEST_F(Linking, TheStaticTwinNeedsNoOtherLibrary) {
  build(kAwkwardFrames, SHAKEDOWN_C_COMPILER, kStaticLibrary + std::string(kIsSanitized ? " -lstdc++" : ""));
  expect_whole_stack(run());
}

TEST_F(Linking, GccWillDo) {
  if (kIsSanitized || shell("gcc --version").status != 0) GTEST_SKIP() << "It needs gcc, and the release build.";
  for (const char* library : {kSharedLibrary, kStaticLibrary}) {
    build(kAwkwardFrames, "gcc -O2", library);
    expect_whole_stack(run());
  }
}

TEST_F(Linking, AddressSanitizerSeesMisuseAndNoFalseLeak) {
  build(R"(
    Node* kept;
    int main(int argc, char** argv) {
      kept = make_node(NULL);
      kept->data = malloc(100);
      char* volatile bytes = ralloc_size(kept, 16);
      if (argc == 2) ralloc_free(bytes);
      return bytes[argc == 3 ? 16 : 15] = 0;
    })",
        SHAKEDOWN_C_COMPILER " -fsanitize=address");
  for (const char* options : {"", "checks=0"}) {
    EXPECT_THAT(run(options), IsSilent());
    EXPECT_THAT(run(options, "after-free").errors, HasSubstr("AddressSanitizer: use-after-poison"));
    EXPECT_THAT(run(options, "past end").errors, HasSubstr("AddressSanitizer: use-after-poison"));
  }
}

TEST_F(Linking, MemorySanitizerTakesOurWritesForInitialised) {
  if (kIsSanitized) GTEST_SKIP() << "It needs the release build.";
  build(R"(
    int main(void) {
      Node* shader = make_shader(NULL);
      void* unset = malloc(8);
      ralloc_free(memcpy(ralloc_size(shader, 8), unset, 8));
      char* name = shader->data = ralloc_strdup(shader, "name");
      puts(name);
      ralloc_free(name);
      shakedown_check(shader, "fold");
    })",
        SHAKEDOWN_C_COMPILER " -fsanitize=memory");
  EXPECT_THAT(run("checks=0"), IsSilent());
  EXPECT_THAT(run("write_suppressions=known:lifetimes=record.json"), Finds("dangling after fold"));
  EXPECT_THAT(run("suppressions=known"), IsSilent());
}

TEST_F(Linking, ADriverThatIsClosedStillSetsTheStatusAtExit) {
  build(R"(
    void compile(void) {
      Node* shader = make_shader(NULL);
      ralloc_free(shader->next = make_node(shader));
      shakedown_check(shader, "fold");
    })",
        SHAKEDOWN_C_COMPILER " -shared -fPIC", kStaticLibrary + std::string(kIsSanitized ? " -lstdc++" : ""));
  write("loader.c", R"(
    #include <dlfcn.h>
    #include <stdio.h>
    int main(void) {
      void* driver = dlopen("./driver.so", RTLD_NOW);
      ((void (*)(void))dlsym(driver, "compile"))();
      dlclose(driver);
      puts("closed");
    })");
  const Ending result = shell("mv program driver.so && " SHAKEDOWN_C_COMPILER " loader.c && ./a.out");
  EXPECT_THAT(result, Finds("dangling after fold"));
  EXPECT_THAT(result.errors, HasSubstr("#1 compile "));
  EXPECT_EQ(result.out, "closed\n");
}

TEST_F(Linking, AChildProcessAnswersOnlyForItself) {
  build_passes(R"(
    #include <sys/wait.h>
    #include <unistd.h>
    void bad(Node* shader) { ralloc_free(shader->next = make_node(shader)); ralloc_context(NULL); })",
               R"(RUN(shader, bad);
                  int status;
                  if (fork() == 0) { RUN(shader, nothing); exit(0); }
                  wait(&status);
                  printf("%d", status);)");
  const Ending result = run();
  EXPECT_THAT(result, Finds("dangling after bad", "leak after bad"));
  EXPECT_EQ(result.out, "0");
}

}  // namespace
}  // namespace shakedown::ralloc_test
