#include "core/ssa/math.h"

#include <array>
#include <bit>

namespace shakedown::ssa {
namespace {

Value& constant_like(Builder& builder, const Value& model, double value) {
  return builder.floating(value, model.type().bits);
}

template <class Component>
Value& build_vector(Builder& builder, size_t count, const Component& component) {
  std::array<Source, kMaxComponents> scalars;
  for (unsigned index = 0; index < count; ++index) scalars[index] = component(index);
  return builder.vec(std::span(scalars).first(count));
}

template <class Column>
Matrix build_matrix(size_t count, const Column& column) {
  Matrix matrix(count);
  for (unsigned index = 0; index < count; ++index) matrix[index] = &column(index);
  return matrix;
}

// Determinants of square parts of a matrix, by cofactors. A part is a set of columns and a set of rows, as bits.
class Minors {
 public:
  Minors(Builder& builder, const Matrix& matrix) : builder_(builder), matrix_(matrix) {}

  Source whole() { return of(all(), all()); }

  Source cofactor(unsigned column, unsigned row) {
    const Source minor = of(all() & ~(1U << column), all() & ~(1U << row));
    return (column + row) % 2 == 0 ? minor : builder_.alu(Op::kFNeg, {minor});
  }

 private:
  unsigned all() const { return (1U << matrix_.size()) - 1; }

  Source of(unsigned columns, unsigned rows) {
    Source& sum = known_[columns][rows];
    if (sum.value != nullptr) return sum;
    const Source column = *matrix_[std::countr_zero(columns)];
    const unsigned other_columns = columns & (columns - 1);
    bool subtracts = false;
    for (unsigned row = 0; row < matrix_.size(); ++row) {
      if ((rows >> row & 1) == 0) continue;
      Source term = column.component(row);
      if (other_columns != 0) term = builder_.alu(Op::kFMul, {term, of(other_columns, rows & ~(1U << row))});
      sum = sum.value == nullptr ? term : builder_.alu(subtracts ? Op::kFSub : Op::kFAdd, {sum, term});
      subtracts = !subtracts;
    }
    return sum;
  }

  static constexpr size_t kSets = size_t{1} << kMaxComponents;

  Builder& builder_;
  const Matrix& matrix_;
  std::array<std::array<Source, kSets>, kSets> known_;
};

Value& regroup_bits(Builder& builder, Value& integers, unsigned bits) {
  const ValueType from = integers.type();
  if (from.bits == bits) return integers;
  if (from.bits < bits) {
    const unsigned group = bits / from.bits;
    return build_vector(builder, from.components / group, [&](unsigned index) -> Source {
      Swizzle lanes;
      for (unsigned lane = 0; lane < group; ++lane) lanes.push_back(index * group + lane);
      return builder.alu(Op::kPack, {Source(integers, lanes)});
    });
  }
  const unsigned group = from.bits / bits;
  std::array<Source, kMaxComponents> pieces;
  for (unsigned index = 0; index < from.components; ++index) {
    pieces[index] = builder.alu(Op::kUnpack, {Source(integers).component(index)}, bits);
  }
  if (from.is_scalar()) return *pieces[0].value;
  return build_vector(builder, size_t{from.components} * group,
                      [&](unsigned index) { return pieces[index / group].component(index % group); });
}

}  // namespace

Value& dot(Builder& builder, Value& a, Value& b) {
  return builder.alu(a.type().is_scalar() ? Op::kFMul : Op::kDot, {a, b});
}

Value& length(Builder& builder, Value& x) { return builder.alu(Op::kSqrt, {dot(builder, x, x)}); }

Value& distance(Builder& builder, Value& a, Value& b) { return length(builder, builder.alu(Op::kFSub, {a, b})); }

Value& normalize(Builder& builder, Value& x) {
  return builder.alu(Op::kFMul, {x, builder.alu(Op::kInverseSqrt, {dot(builder, x, x)})});
}

Value& face_forward(Builder& builder, Value& normal, Value& incident, Value& reference) {
  Value& faces = builder.alu(Op::kFLt, {dot(builder, reference, incident), constant_like(builder, normal, 0)});
  return builder.alu(Op::kSelect, {faces, normal, builder.alu(Op::kFNeg, {normal})});
}

Value& reflect(Builder& builder, Value& incident, Value& normal) {
  Value& twice = builder.alu(Op::kFMul, {constant_like(builder, normal, 2), dot(builder, normal, incident)});
  return builder.alu(Op::kFSub, {incident, builder.alu(Op::kFMul, {twice, normal})});
}

Value& refract(Builder& builder, Value& incident, Value& normal, Value& eta) {
  const auto times = [&](Value& a, Value& b) -> Value& { return builder.alu(Op::kFMul, {a, b}); };
  Value& zero = constant_like(builder, eta, 0);
  Value& one = constant_like(builder, eta, 1);
  Value& cosine = dot(builder, normal, incident);
  Value& sine_squared = builder.alu(Op::kFSub, {one, times(cosine, cosine)});
  Value& k = builder.alu(Op::kFSub, {one, times(times(eta, eta), sine_squared)});
  Value& along_normal = builder.alu(Op::kFAdd, {times(eta, cosine), builder.alu(Op::kSqrt, {k})});
  Value& refracted = builder.alu(Op::kFSub, {times(eta, incident), times(along_normal, normal)});
  return builder.alu(Op::kSelect, {builder.alu(Op::kFLt, {k, zero}), zero, refracted});
}

std::pair<Value*, Value*> fraction_and_whole(Builder& builder, Value& x) {
  Value& whole = builder.alu(Op::kTrunc, {x});
  return {&builder.alu(Op::kFSub, {x, whole}), &whole};
}

Value& cross(Builder& builder, Value& a, Value& b) {
  constexpr Swizzle kYzx{3, {1, 2, 0}};
  constexpr Swizzle kZxy{3, {2, 0, 1}};
  return builder.alu(Op::kFSub, {builder.alu(Op::kFMul, {Source(a, kYzx), Source(b, kZxy)}),
                                 builder.alu(Op::kFMul, {Source(b, kYzx), Source(a, kZxy)})});
}

Value& bitcast(Builder& builder, Value& value, ValueType to) {
  if (value.type() == to) return value;
  Value& integers = value.type().is_float() ? builder.alu(Op::kFloatToBits, {value}) : value;
  Value& regrouped = regroup_bits(builder, integers, to.bits);
  return to.is_float() ? builder.alu(Op::kBitsToFloat, {regrouped}) : regrouped;
}

Matrix scale(Builder& builder, const Matrix& matrix, Value& scalar) {
  return build_matrix(matrix.size(),
                      [&](unsigned index) -> Value& { return builder.alu(Op::kFMul, {*matrix[index], scalar}); });
}

Value& multiply(Builder& builder, const Matrix& matrix, Value& column) {
  const auto term = [&](unsigned index) -> Value& {
    return builder.alu(Op::kFMul, {*matrix[index], Source(column).component(index)});
  };
  Value* sum = &term(0);
  for (unsigned index = 1; index < matrix.size(); ++index) sum = &builder.alu(Op::kFAdd, {*sum, term(index)});
  return *sum;
}

Value& multiply(Builder& builder, Value& row, const Matrix& matrix) {
  return build_vector(builder, matrix.size(),
                      [&](unsigned index) -> Source { return dot(builder, row, *matrix[index]); });
}

Matrix multiply(Builder& builder, const Matrix& left, const Matrix& right) {
  return build_matrix(right.size(), [&](unsigned index) -> Value& { return multiply(builder, left, *right[index]); });
}

Matrix outer_product(Builder& builder, Value& column, Value& row) {
  return build_matrix(row.type().components, [&](unsigned index) -> Value& {
    return builder.alu(Op::kFMul, {column, Source(row).component(index)});
  });
}

Matrix transpose(Builder& builder, const Matrix& matrix) {
  return build_matrix(matrix[0]->type().components, [&](unsigned row) -> Value& {
    return build_vector(builder, matrix.size(),
                        [&](unsigned column) { return Source(*matrix[column]).component(row); });
  });
}

Value& determinant(Builder& builder, const Matrix& matrix) { return builder.value_of(Minors(builder, matrix).whole()); }

// The adjugate, which is the transpose of the cofactors, over the determinant.
Matrix inverse(Builder& builder, const Matrix& matrix) {
  Minors minors(builder, matrix);
  const Source divisor = minors.whole();
  return build_matrix(matrix.size(), [&](unsigned outer) -> Value& {
    Value& adjugate =
        build_vector(builder, matrix.size(), [&](unsigned inner) { return minors.cofactor(inner, outer); });
    return builder.alu(Op::kFDiv, {adjugate, divisor});
  });
}

}  // namespace shakedown::ssa
