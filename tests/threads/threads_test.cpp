// Threads share the built-in functions and the plain types. The `thread` preset runs this under ThreadSanitizer.

#include <gtest/gtest.h>

#include <array>
#include <latch>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>

#include "core/alloc/audit.h"
#include "core/alloc/parts.h"
#include "core/glsl/front_end.h"
#include "core/tree/clone.h"
#include "core/tree/print.h"
#include "passes/tree/passes.h"

namespace shakedown {
namespace {

// The front end folds the first line of main, fold_constants the second, and inline_calls copies the rest.
constexpr std::string_view kSource = R"(#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { mat3 m; vec3 v; float f; int n; };
void main() {
  float table[int(determinant(mat2(3, 1, 1, 2)))];
  n = table.length() + findMSB(16) + int(dot(vec2(1, 2), vec2(3, 4)));
  m = inverse(transpose(m));
  v = refract(normalize(v), cross(v, m[0]), clamp(f, 0.0, 1.0));
  f = modf(distance(v, m[1]), m[2].x);
}
)";

struct Outcome {
  std::set<const tree::Function*> callees;
  std::string text;
  size_t trespasses = 0;
  size_t roots_left = 0;
};

tree::ShaderPtr compile() {
  const Expected<glsl::ast::UnitPtr> unit =
      glsl::parse({"threads.comp", std::string(kSource)}, {.stage = Stage::kCompute});
  if (!unit) throw std::invalid_argument(unit.error().message);
  const std::array<const glsl::ast::Unit*, 1> units = {unit->get()};
  return std::move(glsl::compile(units).value().shader);
}

void work(Outcome& outcome) {
  {
    const tree::ShaderPtr shader = compile();
    tree::for_each<tree::Call>(shader->entry_point().body(),
                               [&](const tree::Call& call) { outcome.callees.insert(&call.callee()); });
    tree::fold_constants(*shader);
    tree::inline_calls(*shader);
    alloc::sweep(*shader);
    outcome.text = to_string(*tree::clone(*shader));
  }
  outcome.trespasses += alloc::take_trespasses().size();
  outcome.roots_left += alloc::roots_of_this_thread().size();
}

// The threads start together, and nothing has been built before, so they race to build each function too.
TEST(Threads, CompileFoldAndInlineTheSameBuiltIns) {
  constexpr int kThreads = 8;
  constexpr int kRounds = 4;
  std::array<Outcome, kThreads> outcomes;
  std::latch start(kThreads);
  std::array<std::thread, kThreads> threads;
  for (int index = 0; index < kThreads; ++index) {
    threads[index] = std::thread([&start, &outcome = outcomes[index]] {
      start.arrive_and_wait();
      for (int round = 0; round < kRounds; ++round) work(outcome);
    });
  }
  for (std::thread& thread : threads) thread.join();

  const Outcome& first = outcomes.front();
  EXPECT_EQ(first.callees.size(), 10U);
  EXPECT_TRUE(first.text.contains(" = 20\n")) << first.text;
  EXPECT_FALSE(first.text.contains("call ")) << first.text;
  for (const Outcome& outcome : outcomes) {
    EXPECT_EQ(outcome.callees, first.callees);
    EXPECT_EQ(outcome.text, first.text);
    EXPECT_EQ(outcome.trespasses, 0U);
    EXPECT_EQ(outcome.roots_left, 0U);
  }
}

}  // namespace
}  // namespace shakedown
