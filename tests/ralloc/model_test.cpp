// Random calls, against a model that is too simple to be wrong. ctest runs these with checks on and off.

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <shakedown/checks.h>
#include <shakedown/ralloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace shakedown::ralloc_test {
namespace {

size_t draw_below(size_t limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, limit)); }

size_t draw_size() { return draw_below(*rc::gen::element<size_t>(1, 40, 300, 9000)); }

// RapidCheck prints a pointer by following it.
uintptr_t address_of(const void* bytes) { return reinterpret_cast<uintptr_t>(bytes); }

std::vector<uintptr_t> destroyed;

void note_destroyed(void* bytes) { destroyed.push_back(address_of(bytes)); }

// Blocks go by their positions in a list, where they stay when they are freed. The first is in place of null.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() {
    for (const size_t root : blocks_[0].children) ralloc_free(blocks_[root].bytes);
    destroyed.clear();
  }

  void step() {
    static constexpr std::array kCalls = {
        &Model::allocate, &Model::allocate, &Model::allocate,      &Model::resize,      &Model::steal,
        &Model::adopt,    &Model::free_one, &Model::make_arena,    &Model::allocate_in, &Model::allocate_in,
        &Model::sweep,    &Model::append,   &Model::set_destructor};
    (this->*kCalls[draw_below(kCalls.size())])();
    RC_ASSERT(std::exchange(destroyed, {}) == std::exchange(expected_destroyed_, {}));
    for (const Block& block : blocks_) {
      if (block.bytes == nullptr) continue;
      RC_ASSERT(std::memcmp(block.bytes, block.contents.data(), block.contents.size()) == 0);
      RC_ASSERT(address_of(block.bytes) % (block.role == kLinearChild ? 8 : 16) == 0U);
      if (block.role == kLinearChild) continue;
      const void* owner_of = block.role == kGcChild ? gc_get_context(block.bytes) : ralloc_parent(block.bytes);
      RC_ASSERT(address_of(owner_of) == address_of(blocks_[block.owner].bytes));
    }
  }

 private:
  enum Role : uint8_t { kPlain = 1, kGc = 2, kLinear = 4, kGcChild = 8, kLinearChild = 16 };
  static constexpr unsigned kMovable = kPlain | kGc | kLinear;

  struct Block {
    void* bytes = nullptr;
    Role role = kPlain;
    size_t owner = 0;
    std::string contents = {};
    std::vector<size_t> children = {};  // The newest is last.
    bool has_destructor = false;
  };

  // A live block with one of the roles, or now and then 0.
  size_t draw(unsigned roles) const {
    std::vector<size_t> choices = {0};
    for (size_t id = 1; id < blocks_.size(); ++id) {
      if (blocks_[id].bytes != nullptr && (blocks_[id].role & roles) != 0) choices.push_back(id);
    }
    return choices[draw_below(choices.size())];
  }

  bool is_under(size_t id, size_t top) const { return id == top || (id != 0 && is_under(blocks_[id].owner, top)); }

  void add(void* bytes, Role role, size_t owner) {
    RC_ASSERT(address_of(bytes) != 0U);
    blocks_[owner].children.push_back(blocks_.size());
    blocks_.push_back({bytes, role, owner});
  }

  // New bytes are either expected to be zero, or are given letters of their own.
  void set_size(Block& block, size_t size, bool is_zeroed) {
    const size_t kept = std::min(size, block.contents.size());
    block.contents.resize(size, is_zeroed ? '\0' : static_cast<char>('a' + ++fills_ % 26));
    if (!is_zeroed) std::memcpy(static_cast<char*>(block.bytes) + kept, block.contents.data() + kept, size - kept);
  }

  void move(size_t id, size_t owner) {
    std::erase(blocks_[blocks_[id].owner].children, id);
    blocks_[id].owner = owner;
    blocks_[owner].children.push_back(id);
  }

  void forget(size_t id) {
    Block& block = blocks_[id];
    while (!block.children.empty()) forget(block.children.back());
    if (block.has_destructor) expected_destroyed_.push_back(address_of(block.bytes));
    block.bytes = nullptr;
    std::erase(blocks_[block.owner].children, id);
  }

  void allocate() {
    const size_t owner = draw(kPlain);
    const size_t size = draw_size();
    const bool is_zeroed = draw_below(2) == 1;
    add((is_zeroed ? rzalloc_size : ralloc_size)(blocks_[owner].bytes, size), kPlain, owner);
    set_size(blocks_.back(), size, is_zeroed);
  }

  void resize() {
    Block& block = blocks_[draw(kPlain)];
    if (block.bytes == nullptr) return;
    const size_t size = draw_size();
    const bool is_zeroed = draw_below(2) == 1;
    const void* owner = blocks_[block.owner].bytes;
    block.bytes = is_zeroed ? rerzalloc_array_size(owner, block.bytes, 1, block.contents.size(), size)
                            : reralloc_size(owner, block.bytes, size);
    set_size(block, size, is_zeroed);
  }

  void append() {
    Block& block = blocks_[draw(kPlain)];
    if (block.bytes == nullptr) return;
    size_t start = draw_below(block.contents.size() + 1);
    const std::string tail(draw_size(), 't');
    block.contents = block.contents.substr(0, start) + tail + '\0';
    auto* text = static_cast<char*>(block.bytes);
    RC_ASSERT(ralloc_asprintf_rewrite_tail(&text, &start, "%s", tail.c_str()));
    RC_ASSERT(start + 1 == block.contents.size());
    block.bytes = text;
  }

  void steal() {
    const size_t id = draw(kMovable);
    const size_t owner = draw(kPlain);
    if (is_under(owner, id)) return;
    ralloc_steal(blocks_[owner].bytes, blocks_[id].bytes);
    move(id, owner);
  }

  void adopt() {
    const size_t from = draw(kPlain);
    const size_t to = draw(kPlain);
    if (to == 0 || is_under(to, from)) return;
    ralloc_adopt(blocks_[to].bytes, blocks_[from].bytes);
    while (!blocks_[from].children.empty()) move(blocks_[from].children.front(), to);
  }

  void free_one() {
    const size_t id = draw(kMovable | kGcChild);
    const Role role = blocks_[id].role;
    (role == kGcChild ? gc_free : role == kLinear ? linear_free_context : ralloc_free)(blocks_[id].bytes);
    if (id != 0) forget(id);
  }

  void set_destructor() {
    Block& block = blocks_[draw(kPlain)];
    if (block.bytes == nullptr) return;
    block.has_destructor = !block.has_destructor;
    ralloc_set_destructor(block.bytes, block.has_destructor ? note_destroyed : nullptr);
  }

  void make_arena() {
    const size_t owner = draw(kPlain);
    const bool is_gc = draw_below(2) == 1;
    add(is_gc ? gc_context(blocks_[owner].bytes) : linear_context(blocks_[owner].bytes), is_gc ? kGc : kLinear, owner);
  }

  void allocate_in() {
    if (const size_t arena = draw(kGc | kLinear); arena != 0) allocate_child(arena);
  }

  void allocate_child(size_t arena) {
    const size_t size = draw_size();
    const bool is_zeroed = draw_below(2) == 1;
    if (blocks_[arena].role == kGc) {
      add((is_zeroed ? gc_zalloc_size : gc_alloc_size)(blocks_[arena].bytes, size, 16), kGcChild, arena);
    } else {
      add((is_zeroed ? linear_zalloc_child : linear_alloc_child)(blocks_[arena].bytes, size), kLinearChild, arena);
    }
    set_size(blocks_.back(), size, is_zeroed);
  }

  void sweep() {
    const size_t arena = draw(kGc);
    if (arena == 0) return;
    gc_sweep_start(blocks_[arena].bytes);
    for (const size_t child : std::vector(blocks_[arena].children)) {
      draw_below(2) == 1 ? gc_mark_live(blocks_[arena].bytes, blocks_[child].bytes) : forget(child);
    }
    allocate_child(arena);
    gc_sweep_end(blocks_[arena].bytes);
    size_t left = 0;
    for (const size_t child : blocks_[arena].children) left += blocks_[child].contents.size();
    RC_ASSERT(ralloc_total_size(blocks_[arena].bytes) == left);
  }

  std::vector<Block> blocks_{1};
  std::vector<uintptr_t> expected_destroyed_;
  size_t fills_ = 0;
};

TEST(AgainstAModel, OwnersContentsAndDestructorsAgree) {
  EXPECT_TRUE(rc::check([] {
    Model model;
    for (size_t steps = *rc::gen::inRange<size_t>(0, 200); steps > 0; --steps) model.step();
  }));
}

// Node 0 is the root that is checked. Each other has an earlier one as its owner, or none.
struct Graph {
  static constexpr size_t kNone = SIZE_MAX;

  struct Node {
    size_t owner;
    std::array<size_t, 2> targets;
    bool is_freed;
  };
  std::vector<Node> nodes;

  template <class Test>
  bool is_or_is_under(size_t id, Test test) const {
    return id != kNone && (test(id) || is_or_is_under(nodes[id].owner, test));
  }
  bool is_dead(size_t id) const {
    return is_or_is_under(id, [&](size_t at) { return nodes[at].is_freed; });
  }
  bool is_under(size_t id, size_t top) const {
    return is_or_is_under(id, [&](size_t at) { return at == top; });
  }

  std::set<std::string> broken_rules() const {
    std::set<std::string> rules;
    std::vector<size_t> reached = {0};
    for (size_t position = 0; position < reached.size(); ++position) {
      for (const size_t target : nodes[reached[position]].targets) {
        if (is_dead(target) || !is_under(target, 0)) {
          rules.insert(is_dead(target) ? "dangling" : "escape");
        } else if (std::ranges::count(reached, target) == 0) {
          reached.push_back(target);
        }
      }
    }
    for (size_t id = 0; id < nodes.size(); ++id) {
      const bool is_needed = std::ranges::any_of(reached, [&](size_t at) { return is_under(at, id); });
      if (!is_dead(id) && is_under(id, 0) && !is_needed) rules.insert("garbage");
    }
    return rules;
  }

  void build_and_check() const {
    std::vector<char**> blocks;
    for (const Node& node : nodes) {
      blocks.push_back(static_cast<char**>(ralloc_size(node.owner == kNone ? nullptr : blocks[node.owner], 24)));
    }
    for (size_t id = 0; id < nodes.size(); ++id) {
      for (const size_t word : {0, 1}) {
        blocks[id][2 * word] = reinterpret_cast<char*>(blocks[nodes[id].targets[word]]) + 23 * word;
      }
    }
    for (size_t id = nodes.size(); id-- > 0;) {
      if (nodes[id].is_freed) ralloc_free(static_cast<void*>(blocks[id]));
    }
    shakedown_check_sweep(static_cast<void*>(blocks[0]), "pass");
  }

  // A process reports each site once, so each graph needs its own.
  std::set<std::string> reported_rules() const {
    std::array<int, 2> ends{};
    RC_ASSERT(pipe(ends.data()) == 0);
    if (fork() == 0) {
      dup2(ends[1], STDERR_FILENO);
      build_and_check();
      _exit(0);
    }
    close(ends[1]);
    std::string text;
    std::array<char, 4096> chunk{};
    for (ssize_t size = 0; (size = read(ends[0], chunk.data(), chunk.size())) > 0;) text.append(chunk.data(), size);
    close(ends[0]);
    int status = 0;
    wait(&status);
    RC_ASSERT(status == 0);
    std::set<std::string> rules;
    for (const std::string rule : {"dangling", "escape", "garbage"}) {
      if (text.contains("finding: " + rule)) rules.insert(rule);
    }
    return rules;
  }
};

TEST(ChecksAgainstAModel, ReportJustTheRulesThatAGraphBreaks) {
  // Reading the debug information once, here, spares each child.
  void* block = ralloc_context(nullptr);
  FILE* scratch = std::tmpfile();
  ralloc_print_info(scratch, block, 0);
  std::fclose(scratch);
  ralloc_free(block);

  EXPECT_TRUE(rc::check([] {
    Graph graph;
    const size_t count = 1 + draw_below(7);
    for (size_t id = 0; id < count; ++id) {
      const size_t owner = id == 0 || draw_below(6) == 5 ? Graph::kNone : draw_below(id);
      graph.nodes.push_back({owner, {draw_below(count), draw_below(count)}, id != 0 && draw_below(6) == 5});
    }
    RC_ASSERT(graph.reported_rules() == graph.broken_rules());
  }));
}

}  // namespace
}  // namespace shakedown::ralloc_test
