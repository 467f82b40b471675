// The checked ralloc allows all that ralloc does across threads. The `thread` preset runs this under ThreadSanitizer,
// with checks on, off, and with a record. A finding would fail it by the exit status.

#include <gtest/gtest.h>
#include <shakedown/checks.h>
#include <shakedown/ralloc.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

namespace shakedown::ralloc_test {
namespace {

struct SharedNode {
  SharedNode* next;
  const char* type;
  char* name;
};

template <class Work>
void on_eight_threads(const Work& work) {
  std::vector<std::jthread> threads;
  for (int index = 0; index < 8; ++index) threads.emplace_back(work);
}

SharedNode* compile_nodes(const char* type) {
  auto* shader = static_cast<SharedNode*>(rzalloc_size(nullptr, sizeof(SharedNode)));
  void* gc = gc_context(shader);
  void* linear = linear_context(shader);
  for (int index = 0; index < 50; ++index) {
    void* scratch = ralloc_size(nullptr, 2000);
    gc_alloc_size(gc, 100, 8);
    auto* node = static_cast<SharedNode*>(gc_alloc_size(gc, sizeof(SharedNode), 8));
    *node = {shader->next, type, linear_asprintf(linear, "%%%d", index)};
    shader->next = node;
    ralloc_free(reralloc_size(nullptr, scratch, 3000));
  }
  shakedown_check(shader, "build");
  gc_sweep_start(gc);
  for (const SharedNode* node = shader->next; node != nullptr; node = node->next) gc_mark_live(gc, node);
  gc_sweep_end(gc);
  shakedown_check_sweep(shader, "sweep");
  return shader;
}

TEST(RallocThreads, CompileAtOnceWithSharedBuiltInsAndFreeEachOthersShaders) {
  void* built_ins = ralloc_context(nullptr);
  const char* type = ralloc_strdup(built_ins, "vec4");
  shakedown_freeze(built_ins);
  std::mutex mutex;
  SharedNode* left = nullptr;
  static std::atomic<int> destroyed;
  destroyed = 0;

  on_eight_threads([&] {
    for (int round = 0; round < 30; ++round) {
      SharedNode* shader = compile_nodes(type);
      ralloc_set_destructor(shader, [](void*) { ++destroyed; });
      {
        const std::scoped_lock lock(mutex);
        std::swap(shader, left);
      }
      if (shader == nullptr) continue;
      EXPECT_STREQ(shader->next->name, "%49");
      shakedown_check(shader, "link");
      ralloc_free(shader);
    }
  });
  ralloc_free(left);
  ralloc_free(built_ins);
  EXPECT_EQ(destroyed, 8 * 30);
}

TEST(RallocThreads, WorkInSeparateBranchesOfOneTree) {
  void* context = ralloc_context(nullptr);
  std::mutex mutex;
  on_eight_threads([&] {
    std::unique_lock lock(mutex);
    void* branch = ralloc_context(context);
    lock.unlock();
    for (int round = 0; round < 200; ++round) {
      ralloc_steal(branch, ralloc_strdup(nullptr, "abc"));
      shakedown_check(branch, "pass");
    }
  });
  EXPECT_EQ(ralloc_total_size(context), 8 * 200 * 4);
  ralloc_free(context);
}

TEST(RallocThreads, AThreadThatOnlyFreesDoesNotHoardMemory) {
  constexpr size_t kBlocks = 600;
  std::mutex mutex;
  std::condition_variable changed;
  void* block = nullptr;
  const std::jthread consumer([&] {
    void* shader = ralloc_context(nullptr);
    for (size_t count = 0; count < kBlocks; ++count) {
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return block != nullptr; });
      ralloc_free(std::exchange(block, nullptr));
      shakedown_check(shader, "pass");
      changed.notify_all();
    }
    ralloc_free(shader);
  });
  std::set<void*> addresses;
  for (size_t count = 0; count < kBlocks; ++count) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return block == nullptr; });
    addresses.insert(block = ralloc_size(nullptr, 120000));
    changed.notify_all();
  }
  EXPECT_LT(addresses.size(), kBlocks / 2);
}

}  // namespace
}  // namespace shakedown::ralloc_test
