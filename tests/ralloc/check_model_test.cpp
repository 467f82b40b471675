// Random passes over a graph, against a model that walks all of it every time.

#include <gtest/gtest.h>
#include <shakedown/checks.h>
#include <shakedown/ralloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/ralloc/draw.h"

namespace shakedown::ralloc_test {
namespace {

constexpr size_t kNodes = 6;
constexpr size_t kFields = 2;
constexpr size_t kNobody = kNodes;

struct Edit {
  enum Kind : uint8_t { kPoint, kSteal, kFree, kCheck, kSweep };

  Kind kind;
  size_t node = 0;
  size_t other = 0;
  size_t field = 0;
};

// Node 0 is the root that is checked, and starts as the owner of the rest. All have one site, but no two the same
// offsets, so each field is reported once for each rule.
class Graph {
 public:
  static size_t word_of(size_t node, size_t field) { return node * kFields + field; }

  bool allows(const Edit& edit) const {
    if (is_freed(edit.node) || is_freed(edit.other)) return false;
    return edit.kind == Edit::kSteal ? edit.node != 0 && !is_under(edit.other, edit.node)
                                     : edit.kind != Edit::kFree || edit.node != 0;
  }

  void apply(const Edit& edit, size_t pass) {
    Node& node = nodes_[edit.node];
    if (edit.kind == Edit::kPoint) node.targets[edit.field] = edit.other;
    if (edit.kind == Edit::kSteal) node.owner = edit.other;
    if (edit.kind == Edit::kFree) node.is_freed = true;
    if (edit.kind >= Edit::kCheck) check(edit.kind == Edit::kSweep, " after " + std::to_string(pass));
  }

  std::multiset<std::string> findings;

 private:
  struct Node {
    size_t owner = 0;
    std::array<size_t, kFields> targets = {kNobody, kNobody};
    bool is_freed = false;
  };

  bool is_under(size_t id, size_t top) const { return id != kNobody && (id == top || is_under(nodes_[id].owner, top)); }
  bool is_freed(size_t id) const { return id != kNobody && (nodes_[id].is_freed || is_freed(nodes_[id].owner)); }

  void find(const std::string& rule, size_t word, const std::string& when) {
    if (seen_.insert(rule + std::to_string(word)).second) findings.insert(rule + when);
  }

  void check(bool was_swept, const std::string& when) {
    std::vector<size_t> reached = {0};
    for (size_t position = 0; position < reached.size(); ++position) {
      for (size_t field = 0; field < kFields; ++field) {
        const size_t target = nodes_[reached[position]].targets[field];
        if (target == kNobody || std::ranges::count(reached, target) != 0) continue;
        if (is_freed(target) || !is_under(target, 0)) {
          find(is_freed(target) ? "dangling" : "escape", word_of(reached[position], field), when);
        } else {
          reached.push_back(target);
        }
      }
    }
    for (size_t id = 0; was_swept && id < kNodes; ++id) {
      const bool is_needed = std::ranges::any_of(reached, [&](size_t at) { return is_under(at, id); });
      if (!is_freed(id) && is_under(id, 0) && !is_needed) find("garbage", 0, when);
    }
  }

  std::array<Node, kNodes> nodes_ = {Node{kNobody}};
  std::set<std::string> seen_;
};

void perform(const std::vector<Edit>& edits) {
  std::array<char*, kNodes + 1> blocks{};
  for (size_t id = 0; id < kNodes; ++id) {
    blocks[id] = static_cast<char*>(ralloc_size(blocks[0], kNodes * kFields * sizeof(char*)));
  }
  for (size_t pass = 0; pass < edits.size(); ++pass) {
    const auto [kind, node, other, field] = edits[pass];
    char* target = blocks[other] == nullptr ? nullptr : blocks[other] + 23 * field;
    if (kind == Edit::kPoint) reinterpret_cast<char**>(blocks[node])[Graph::word_of(node, field)] = target;
    if (kind == Edit::kSteal) ralloc_steal(blocks[other], blocks[node]);
    if (kind == Edit::kFree) ralloc_free(blocks[node]);
    if (kind == Edit::kCheck) shakedown_check(blocks[0], std::to_string(pass).c_str());
    if (kind == Edit::kSweep) shakedown_check_sweep(blocks[0], std::to_string(pass).c_str());
  }
}

// A process reports each site once, so each case needs its own.
std::multiset<std::string> findings_of(const std::vector<Edit>& edits) {
  std::array<int, 2> ends{};
  RC_ASSERT(pipe(ends.data()) == 0);
  if (fork() == 0) {
    dup2(ends[1], STDERR_FILENO);
    perform(edits);
    _exit(0);
  }
  close(ends[1]);
  std::stringstream errors;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(ends[0], chunk.data(), chunk.size())) > 0;) errors.write(chunk.data(), size);
  close(ends[0]);
  int status = 0;
  wait(&status);
  RC_ASSERT(status == 0);

  const std::string headline = "shakedown: finding: ";
  std::multiset<std::string> findings;
  for (std::string line; std::getline(errors, line);) {
    if (line.starts_with(headline)) findings.insert(line.substr(headline.size()));
  }
  return findings;
}

TEST(ChecksAgainstAModel, ReportJustWhatEachPassBroke) {
  // Reading the debug information once, here, spares each child.
  void* block = ralloc_context(nullptr);
  FILE* scratch = std::tmpfile();
  ralloc_print_info(scratch, block, 0);
  std::fclose(scratch);
  ralloc_free(block);

  EXPECT_TRUE(rc::check([] {
    using enum Edit::Kind;
    constexpr std::array kKinds = {kPoint, kPoint, kPoint, kPoint, kPoint, kPoint, kPoint, kPoint,
                                   kCheck, kCheck, kCheck, kCheck, kSteal, kSteal, kFree,  kSweep};
    Graph graph;
    std::vector<Edit> edits;
    for (size_t count = draw_below(150); count > 0; --count) {
      Edit edit = {kKinds[draw_below(kKinds.size())]};
      if (edit.kind < kCheck) edit = {edit.kind, draw_below(kNodes), draw_below(kNodes + 1), draw_below(kFields)};
      if (!graph.allows(edit)) continue;
      graph.apply(edit, edits.size());
      edits.push_back(edit);
    }
    RC_ASSERT(findings_of(edits) == graph.findings);
  }));
}

}  // namespace
}  // namespace shakedown::ralloc_test
