// Replaces a dynamic index into a short array, matrix or vector by a binary search over direct accesses, for storage
// that a machine keeps in registers and so cannot index.
//
//   v = load a[i]   =>   if (i < 1) x = load a[0] else { if (i < 2) y = load a[1] else z = load a[2] }  v = phi(...)
//
// Only loads and stores are lowered. An interpolation needs its input and may take derivatives, so it can neither
// become a choice between values nor go under a condition that differs between invocations.

#include "core/ssa/builder.h"
#include "passes/ssa/passes.h"

namespace shakedown::ssa {
namespace {

constexpr uint32_t kMaxLength = 16;
constexpr uint32_t kMaxDirectAccesses = 64;  // In place of one access that has several dynamic indices.

// A step to search over.
struct Dimension {
  size_t step;
  uint32_t length;
};

bool is_kept_in_registers(Storage storage) {
  return storage == Storage::kFunction || storage == Storage::kPrivate || storage == Storage::kInput ||
         storage == Storage::kOutput;
}

// A tessellation control shader may write a per-vertex output only with gl_InvocationID itself as the index.
bool starts_with_vertex_index(const Deref& deref, Stage stage) {
  return stage == Stage::kTessellationControl && deref.storage() == Storage::kOutput &&
         !deref.variable()->decoration(spv::Decoration::Patch);
}

std::vector<Dimension> dimensions_to_search(const Deref& deref, Stage stage) {
  if (!is_kept_in_registers(deref.storage())) return {};
  const size_t first = starts_with_vertex_index(deref, stage) ? 1 : 0;
  std::vector<Dimension> dimensions;
  uint32_t accesses = 1;
  const Type* type = &deref.root_type();
  for (size_t position = 0; position < deref.steps().size(); ++position) {
    const Step& step = deref.steps()[position];
    if (position >= first && !step.constant_index() && !type->is_runtime_array() && type->length <= kMaxLength) {
      dimensions.push_back({position, type->length});
      accesses *= type->length;
      if (accesses > kMaxDirectAccesses) return {};
    }
    type = &type->child(step.constant);
  }
  return dimensions;
}

// Each function builds at the cursor, and gives what was loaded if the access is a load.
class Search {
 public:
  explicit Search(Instruction& access) : access_(access), b_(Cursor::before(access)), path_(access.derefs().front()) {}

  Value& over(std::span<const Dimension> dimensions) {
    if (dimensions.empty()) return b_.with_derefs(access_, {&path_, 1});
    return between(0, dimensions.front().length, dimensions);
  }

 private:
  // An index that is out of range, which was undefined behaviour, ends up at the first or the last element.
  Value& between(uint32_t begin, uint32_t end, std::span<const Dimension> dimensions) {
    const size_t step = dimensions.front().step;
    if (end - begin == 1) {
      path_.steps[step] = {.constant = begin};
      return over(dimensions.subspan(1));
    }
    const uint32_t middle = (begin + end) / 2;
    Value& index = access_.derefs().front().steps()[step].index->value();
    If& branch = b_.begin_if(b_.alu(Op::kSLt, {index, b_.integer(middle, index.type().bits)}));
    Value& below = between(begin, middle, dimensions);
    b_.begin_else(branch);
    Value& above = between(middle, end, dimensions);
    b_.end(branch);
    return access_.has_result() ? b_.merge(branch, below, above) : above;
  }

  Instruction& access_;
  Builder b_;
  Path path_;
};

bool lower_indirect_derefs_in(Function& function) {
  bool changed = false;
  for (Instruction* access : collect(function.blocks())) {
    if (!access->is<Load>() && !access->is<Store>()) continue;
    const std::vector<Dimension> dimensions = dimensions_to_search(access->derefs().front(), function.shader().stage());
    if (dimensions.empty()) continue;
    access->replace_with(Search(*access).over(dimensions));
    changed = true;
  }
  return changed;
}

}  // namespace

bool lower_indirect_derefs(Shader& shader) { return for_each_function(shader, &lower_indirect_derefs_in); }

}  // namespace shakedown::ssa
