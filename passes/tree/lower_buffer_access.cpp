// Turns each use of a uniform, a storage block or a shared variable into loads and stores at byte offsets, so that
// nothing after it needs to know a layout.
//
//   buffer B { bool on; layout(row_major) mat2 m[]; };
//
//   on = true;    =>   B<uint at 0> = uint(true);
//   m[i][1]       =>   vec2(B<float at i * 16 + 12>, B<float at i * 16 + 20>)
//   m.length()    =>   int((max(size of B, 8) - 8) / 16)
//
// Matrices, arrays and structs are first split into scalars and vectors. Shared variables are laid out by std430. Push
// constants stay as they are, because SPIR-V allows only one block of them, and so no second view.

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/support/faults.h"
#include "core/tree/builder.h"
#include "core/tree/layout.h"
#include "passes/tree/passes.h"
#include "passes/tree/split_copies.h"

namespace shakedown::tree {
namespace {

constexpr auto kLivesInBuffer = [](const Variable& variable) {
  return variable.storage == Storage::kUniform || variable.storage == Storage::kBuffer ||
         (variable.storage == Storage::kShared && variable.initializer.empty());
};

// A boolean takes a uint.
const Type& stored_type(const Type& numeric) {
  return numeric.value.is_bool() ? uint_type(numeric.value.components) : numeric;
}

uint32_t stored_scalar_bytes(const Type& type) { return stored_type(type.scalar()).value.bits / 8; }

// Where a place is in its buffer. Offsets wrap, which they do only for an index that is out of range.
struct BufferAddress {
  struct Term {
    Variable* index;
    uint32_t stride;
  };

  // Whether the components of a scalar or a vector are `stride` apart.
  bool is_spaced_by(uint32_t stride) const {
    for (uint32_t lane = 1; lane < layout.type->value.components; ++lane) {
      if (lanes[lane] != lanes[0] + lane * stride) return false;
    }
    return true;
  }

  void space_by(uint32_t stride) { lanes = {0, stride, 2 * stride, 3 * stride}; }

  // Those of most vectors lie next to each other.
  void enter(const Layout& part) {
    layout = part;
    space_by(part.type->is_numeric() ? stored_scalar_bytes(*part.type) : 0);
  }

  Expression* buffer;  // Its indices are pinned.
  Layout layout = {};
  uint32_t constant = 0;
  std::vector<Term> terms = {};
  std::array<uint32_t, kMaxComponents> lanes = {};  // The further offset of each component.
};

class BufferLowering {
 public:
  BufferLowering(const Shader& shader, Function& function) : b_(function), last_owner_(&shader) {}

  void lower(Expression& place) {
    Node& user = *place.parent();
    const bool is_atomic = user.is<Atomic>() && place.previous() == nullptr;
    const bool is_store = user.is<Assign>() && place.previous() == nullptr;
    b_.before(place);
    const BufferAddress address = address_of(place);
    if (user.is<ArrayLength>()) {
      user.replace_with(length(address));
    } else if (is_atomic) {
      place.replace_with(access(address, place.type(), 0));
    } else if (is_store) {
      store(address, user.to<Assign>());
    } else {
      place.replace_with(load(address));
    }
  }

 private:
  BufferAddress address_of(Expression& place) {
    const Variable& variable = *variable_of(place);
    if (place.is<Reference>() || place.type().is_block) {
      b_.pin_indices(place);
      BufferAddress address = {&place};
      address.enter({&place.type(), variable.packing});
      return address;
    }
    BufferAddress address = address_of(place.operand(0));
    if (const auto* field = place.as<Field>()) {
      address.constant += member_offsets(address.layout)[field->member()];
      address.enter(address.layout.child(field->member()));
    } else if (const auto* swizzle = place.as<Swizzle>()) {
      const std::array<uint32_t, kMaxComponents> before = address.lanes;
      for (size_t lane = 0; const uint8_t component : swizzle->components()) address.lanes[lane++] = before[component];
      address.layout.type = &place.type();
    } else if (address.layout.type->is_vector()) {
      enter_component(address, place.operand(1));
    } else {
      enter_element(address, place.operand(1));
    }
    return address;
  }

  // The columns of a row-major matrix are one scalar apart, and the components of each are one row apart.
  void enter_element(BufferAddress& address, Expression& index) {
    const Layout whole = address.layout;
    const bool is_transposed = whole.type->is_matrix() && whole.row_major;
    advance(address, index, is_transposed ? stored_scalar_bytes(*whole.type) : whole.stride());
    address.enter(whole.child(0));
    if (is_transposed && !planted(Fault::kRowMajorStrideIgnored)) address.space_by(whole.stride());
  }

  void enter_component(BufferAddress& address, Expression& index) {
    if (const uint32_t stride = address.lanes[1] - address.lanes[0]; address.is_spaced_by(stride)) {
      address.constant += address.lanes[0];
      advance(address, index, stride);
    } else {
      const unsigned count = address.layout.type->length;
      const std::vector<uint64_t> offsets(address.lanes.begin(), address.lanes.begin() + count);
      advance(address, b_.index(b_.constant(uint_type(count), offsets), index), 1);
    }
    address.enter(address.layout.child(0));
  }

  void advance(BufferAddress& address, Expression& index, uint32_t stride) {
    if (const std::optional<int64_t> known = constant_integer(index)) {
      address.constant += static_cast<uint32_t>(*known) * stride;
    } else {
      address.terms.push_back({&variable_holding(index, "index"), stride});
    }
  }

  // One that no store to a buffer can change.
  Variable& variable_holding(Expression& value, std::string_view name) {
    const auto* reference = value.as<Reference>();
    if (reference != nullptr && !kLivesInBuffer(reference->variable())) return reference->variable();
    Variable& saved = b_.save(value, name);
    if (planted(Fault::kStaleOwnerInBufferLowering)) alloc::move_to(*last_owner_, saved);
    return saved;
  }

  Constant& bytes(uint32_t count) { return b_.integer(uint_type(), count); }

  // Of `type`, from the component `lane` on.
  BufferAccess& access(const BufferAddress& address, const Type& type, unsigned lane) {
    Expression* offset = nullptr;
    const auto add = [&](Expression& term) {
      offset = offset != nullptr ? &b_.operation(ssa::Op::kIAdd, {*offset, term}) : &term;
    };
    for (const auto& [index, stride] : address.terms) {
      add(b_.operation(ssa::Op::kIMul, {b_.convert(b_.reference(*index), uint_type()), bytes(stride)}));
    }
    const uint32_t constant = address.constant + address.lanes[lane];
    if (offset == nullptr || constant != 0) add(bytes(constant));
    return b_.buffer_access(type, b_.copy(*address.buffer), *offset);
  }

  Expression& load(const BufferAddress& address) {
    const Type& type = *address.layout.type;
    const Type& stored = stored_type(type);
    if (address.is_spaced_by(stored_scalar_bytes(type))) return b_.convert(access(address, stored, 0), type);
    std::vector<Expression*> scalars(type.length);
    for (unsigned lane = 0; lane < type.length; ++lane) scalars[lane] = &access(address, stored.scalar(), lane);
    return b_.construct(type, scalars);
  }

  void store(const BufferAddress& address, Assign& assign) {
    last_owner_ = &assign;
    const Type& stored = stored_type(*address.layout.type);
    if (address.is_spaced_by(stored_scalar_bytes(stored))) {
      b_.rewrite(assign.value(), [&](Expression& value) -> Expression& { return b_.convert(value, stored); });
      assign.target().replace_with(access(address, stored, 0));
      return;
    }
    Variable& value = variable_holding(b_.convert(assign.value(), stored), "value");
    for (unsigned lane = 0; lane < stored.length; ++lane) {
      Expression& scalar = b_.part(b_.reference(value), lane);
      b_.assign(access(address, stored.scalar(), lane), scalar);
    }
    assign.remove();
  }

  // A buffer may end before its run-time array begins.
  Expression& length(const BufferAddress& array) {
    Expression& end = b_.operation(ssa::Op::kUMax, {b_.buffer_size(b_.copy(*array.buffer)), bytes(array.constant)});
    Expression& room = b_.operation(ssa::Op::kISub, {end, bytes(array.constant)});
    return b_.convert(b_.operation(ssa::Op::kUDiv, {room, bytes(array.layout.stride())}), int_type());
  }

  const std::vector<uint64_t>& member_offsets(const Layout& layout) {
    std::vector<uint64_t>& offsets = member_offsets_[{layout.type, layout.packing, layout.row_major}];
    if (offsets.empty()) offsets = layout.member_offsets();
    return offsets;
  }

  Builder b_;
  std::map<std::tuple<const Type*, Packing, bool>, std::vector<uint64_t>> member_offsets_;
  const alloc::Object* last_owner_;  // Only the planted fault reads it.
};

}  // namespace

bool lower_buffer_access(Shader& shader) {
  return for_each_function(shader, [&](Function& function) {
    if (!has_places_in(function.body(), kLivesInBuffer)) return false;
    BufferLowering lowering(shader, function);
    for (Expression* place : split_copies(function, kLivesInBuffer)) {
      if (Variable& variable = *variable_of(*place); variable.storage == Storage::kShared) {
        variable.packing = Packing::kStd430;
      }
      lowering.lower(*place);
    }
    return true;
  });
}

}  // namespace shakedown::tree
