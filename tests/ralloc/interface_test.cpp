// The corners of ralloc's interface. ctest runs these with checks on and off.

#include <gmock/gmock.h>
#include <shakedown/checks.h>
#include <shakedown/ralloc.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <utility>

namespace shakedown::ralloc_test {
namespace {

class Interface : public testing::Test {
 protected:
  ~Interface() override { ralloc_free(context_); }

  void* context_ = ralloc_context(nullptr);
};

TEST_F(Interface, PassesOverNull) {
  ralloc_free(nullptr);
  gc_free(nullptr);
  linear_free_context(nullptr);
  ralloc_steal(context_, nullptr);
  ralloc_adopt(context_, nullptr);
  shakedown_check(nullptr, "pass");
  EXPECT_EQ(ralloc_parent(nullptr), nullptr);
  EXPECT_EQ(ralloc_strdup(context_, nullptr), nullptr);
  EXPECT_EQ(ralloc_strndup(context_, nullptr, 3), nullptr);
  EXPECT_EQ(ralloc_parent(reralloc_size(context_, nullptr, 0)), context_);
}

TEST_F(Interface, ReturnsNullForASizeThatItCannotGive) {
  char* text = ralloc_strdup(context_, "kept");
  EXPECT_EQ(ralloc_size(context_, SIZE_MAX), nullptr);
  EXPECT_EQ(rzalloc_array_size(context_, SIZE_MAX / 2 + 1, 2), nullptr);
  EXPECT_EQ(rerzalloc_array_size(context_, text, SIZE_MAX / 2 + 1, 0, 2), nullptr);
  EXPECT_EQ(linear_zalloc_child_array(linear_context(context_), SIZE_MAX / 2 + 1, 2), nullptr);
  EXPECT_FALSE(ralloc_str_append(&text, "x", SIZE_MAX, 1));
  EXPECT_STREQ(text, "kept");
}

TEST_F(Interface, HasTypedForms) {
  long* numbers = ralloc_array(context_, long, 1);
  numbers[0] = *rzalloc(context_, long) + rzalloc_array(context_, long, 2)[1] + 7;
  numbers = rerzalloc(context_, reralloc(context_, numbers, long, 2), long, 2, 3);
  EXPECT_EQ(std::pair(numbers[0], numbers[2]), std::pair(7L, 0L));
  gc_ctx* gc = gc_context(ralloc(context_, long));
  EXPECT_EQ(gc_get_context(gc_alloc_size(gc, 0, 8)), gc);
  EXPECT_EQ(ralloc_total_size(context_), 7 * sizeof(long));
}

TEST_F(Interface, BuildsStrings) {
  char* text = ralloc_strndup(context_, "vec4", 3);
  ASSERT_TRUE(ralloc_strcat(&text, "2 ") && ralloc_strncat(&text, "abc", 1) && ralloc_str_append(&text, "xyz", 5, 2));
  ASSERT_TRUE(ralloc_asprintf_append(&text, "[%s]", text));
  EXPECT_STREQ(text, "vec2 xy[vec2 xy]");

  size_t end = 4;
  ASSERT_TRUE(ralloc_asprintf_rewrite_tail(&text, &end, "%300d", 7));
  EXPECT_EQ(text, "vec2" + std::string(299, ' ') + "7");
  EXPECT_EQ(end, 304);
  EXPECT_EQ(ralloc_parent(text), context_);

  char* fresh = nullptr;
  ASSERT_TRUE(ralloc_asprintf_rewrite_tail(&fresh, &end, "%s", "new"));
  EXPECT_EQ(std::pair(std::string(fresh), end), std::pair(std::string("new"), size_t{3}));
  ralloc_free(fresh);
}

TEST_F(Interface, BuildsLinearStringsAndKeepsTheOldCopies) {
  void* linear = linear_context(context_);
  char* const first = linear_asprintf(linear, "%s%d", "mat", 3);
  char* text = first;
  size_t end = 3;
  ASSERT_TRUE(linear_asprintf_rewrite_tail(linear, &text, &end, "%d", 4) && linear_strcat(linear, &text, "x") &&
              linear_asprintf_append(linear, &text, "%d", 2));
  EXPECT_STREQ(text, "mat4x2");
  EXPECT_STREQ(first, "mat3");
  EXPECT_STREQ(static_cast<char*>(linear_realloc(linear, text, 5000)), "mat4x2");
  EXPECT_STREQ(static_cast<char*>(linear_memdup(linear, "ab", 3)), "ab");
}

TEST_F(Interface, LaysLinearChildrenEndToEnd) {
  const linear_opts options = {20000};
  void* linear = linear_context_with_opts(context_, &options);
  auto* first = static_cast<char*>(linear_alloc_child(linear, 9997));
  ASSERT_NE(linear_alloc_child(linear, 50000), nullptr);
  EXPECT_EQ(linear_alloc_child(linear, 10000), first + 10000);
}

TEST_F(Interface, TakesTheOlderLinearParent) {
  auto* parent = static_cast<char*>(linear_zalloc_parent(context_, 4));
  parent[0] = 'p';
  EXPECT_STREQ(linear_strdup(parent, "child"), "child");
  EXPECT_STREQ(static_cast<char*>(linear_realloc(parent, parent, 8)), "p");
  void* other = ralloc_context(context_);
  ralloc_steal_linear_parent(other, parent);
  EXPECT_EQ(ralloc_parent_of_linear_parent(parent), other);
  linear_free_parent(parent);
  EXPECT_EQ(ralloc_total_size(context_), 0);
}

TEST_F(Interface, LetsADestructorFreeItsSiblingAndAllocate) {
  static std::string log;
  log.clear();
  void* owner = ralloc_context(context_);
  char* sibling = ralloc_strdup(owner, "sibling ");
  void* holder = ralloc_memdup(owner, static_cast<void*>(&sibling), sizeof(sibling));
  ralloc_set_destructor(sibling, [](void* text) { log += static_cast<char*>(text); });
  ralloc_set_destructor(holder, [](void* block) {
    ralloc_free(*static_cast<void**>(block));
    log += ralloc_strdup(block, "holder");
  });
  ralloc_free(owner);
  EXPECT_EQ(log, "sibling holder");
}

TEST_F(Interface, ChecksAndFreesAVeryDeepTree) {
  constexpr size_t kDepth = 300000;
  void* root = rzalloc_size(context_, sizeof(void*));
  void* deepest = root;
  for (size_t depth = 1; depth < kDepth; ++depth) {
    deepest = *static_cast<void**>(deepest) = rzalloc_size(deepest, sizeof(void*));
  }
  shakedown_check_sweep(root, "deep");
  EXPECT_EQ(ralloc_total_size(root), kDepth * sizeof(void*));
}

TEST_F(Interface, GrowsAndReusesHugeBlocks) {
  constexpr size_t kSize = size_t{5} << 20;
  for (int round = 0; round < 3; ++round) {
    auto* bytes = static_cast<char*>(rzalloc_size(context_, kSize));
    EXPECT_EQ(std::exchange(bytes[kSize - 1], 'x'), 0);
    bytes = static_cast<char*>(rerzalloc_size(context_, bytes, kSize, 2 * kSize));
    EXPECT_STREQ(bytes + kSize - 1, "x");
    ralloc_free(bytes);
  }
}

TEST_F(Interface, PrintsATree) {
  ralloc_strdup(ralloc_size(context_, 40), "name");
  std::array<char, 4096> text{};
  FILE* file = fmemopen(text.data(), text.size(), "w");
  ralloc_print_info(file, context_, 0);
  std::fclose(file);
  EXPECT_THAT(text.data(), testing::ContainsRegex("\n    0x[0-9a-f]+ string of 5 bytes.*\n45 bytes in 3 blocks\n"));
}

}  // namespace
}  // namespace shakedown::ralloc_test
