// Making and freeing a tree with the shape of the SSA IR. Both sides zero their blocks, and record where each was made.

#include <benchmark/benchmark.h>
#include <talloc.h>

#include "core/alloc/header.h"
#include "core/ssa/shader.h"

namespace shakedown::bench {
namespace {

constexpr int kFunctions = 2;
constexpr int kBlocks = 16;
constexpr int kInstructions = 16;

template <class Allocate>
void* build_tree(Allocate allocate) {
  void* shader = allocate(nullptr, sizeof(ssa::Shader));
  for (int function_count = 0; function_count < kFunctions; ++function_count) {
    void* function = allocate(shader, sizeof(ssa::Function));
    for (int block_count = 0; block_count < kBlocks; ++block_count) {
      void* block = allocate(function, sizeof(ssa::Block));
      for (int count = 0; count < kInstructions; ++count) {
        void* instruction = allocate(block, sizeof(ssa::Alu));
        allocate(instruction, (1 + count % 3) * sizeof(ssa::Use));
        if (count % 4 == 0) allocate(allocate(instruction, sizeof(ssa::Deref)), sizeof(ssa::Step));
      }
    }
  }
  return shader;
}

void allocator(benchmark::State& state) {
  const auto allocate = [](void* owner, size_t size) { return alloc::allocate(owner, size, alloc::Site::current()); };
  while (state.KeepRunning()) alloc::free_block(build_tree(allocate), alloc::Site::current());
}

void talloc_allocator(benchmark::State& state) {
  const auto allocate = [](void* owner, size_t size) { return talloc_zero_size(owner, size); };
  while (state.KeepRunning()) talloc_free(build_tree(allocate));
}

BENCHMARK(allocator);
BENCHMARK(talloc_allocator);

}  // namespace
}  // namespace shakedown::bench
