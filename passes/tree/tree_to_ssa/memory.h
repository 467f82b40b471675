// Loads, stores, copies and compares the places of the tree IR. Most are a deref in the SSA IR, but not all: a swizzle,
// a BufferAccess and a packed built-in are reached scalar by scalar, and a boolean in a block is an integer there.

#pragma once

#include <cstdint>
#include <optional>

#include "core/ssa/builder.h"
#include "core/ssa/math.h"
#include "core/support/function_ref.h"
#include "passes/tree/tree_to_ssa/budget.h"

namespace shakedown::tree::to_ssa {

// A 32-bit index: a value, or else a constant.
using Number = ssa::Path::Step;

struct Place {
  enum class Form : uint8_t {
    kDirect,  // `path` is the place.
    kPacked,  // `path` is an array of floats, or one for each vertex, that the tree sees as vectors.
    kView,    // `path` is the array of one of Globals::view().
  };

  ssa::Path path;
  const Type* type;  // As the tree has it, before `lanes`.
  Form form = Form::kDirect;
  Number first = {};                       // Which scalar of `path` it starts at, unless it is direct.
  std::optional<ssa::Swizzle> lanes = {};  // If it is a swizzle.
};

class Memory {
 public:
  using Reader = FunctionRef<ssa::Value&(const ssa::Path&)>;

  Memory(ssa::Builder& builder, Budget& budget) : b_(builder), budget_(budget) {}

  Place child(const Place& place, Number index);
  Place child(const Place& place, uint32_t index) { return child(place, Number{.constant = index}); }
  Place swizzle(const Place& place, ssa::Swizzle lanes);

  // The place of `type` at `start + offset` bytes in the array of a view.
  Place in_view(const ssa::Path& array, const Type& type, uint32_t start, Number offset);

  // Of a handle, or of a scalar that can be written.
  ssa::Path path_to(const Place& place);

  // Puts a scalar or a vector together from what `read` gives for each of the derefs that it is made of.
  ssa::Value& gather(const Place& place, Reader read);

  ssa::Value& load(const Place& place);
  void store(const Place& place, ssa::Value& value);
  ssa::Matrix load_matrix(const Place& place);
  void store_matrix(const Place& place, const ssa::Matrix& matrix);

  // The two are one place, or disjoint.
  void copy(const Place& destination, const Place& source);

  ssa::Value& equal(const Place& left, const Place& right);
  ssa::Value& equal(ssa::Value& left, ssa::Value& right);

 private:
  ssa::Value& value_of(Number number);
  Number add(Number left, Number right);
  Number multiply(Number number, uint32_t power_of_two);
  Number divide(Number number, uint32_t power_of_two);
  Number remainder(Number number, uint32_t power_of_two);

  ssa::Path step_into(const ssa::Path& path, Number index);
  ssa::Value& read_packed(const Place& scalar, Reader read);
  ssa::Value& read_rows(const Place& scalar, Reader read);
  void store_packed(const Place& scalar, ssa::Value& value);

  // Runs `visit` on each index below `count`, in a loop.
  void count_to(uint32_t count, FunctionRef<void(Number)> visit);

  ssa::Builder& b_;
  Budget& budget_;
};

}  // namespace shakedown::tree::to_ssa
