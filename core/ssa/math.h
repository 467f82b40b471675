// The geometric and matrix functions of shading languages, built from the table's operations.
//
// Each uses the formula by which the Vulkan specification bounds its error. The operands are floats whose types fit.

#pragma once

#include <utility>
#include <vector>

#include "core/ssa/builder.h"

namespace shakedown::ssa {

// These take scalars as well as vectors.
Value& dot(Builder& builder, Value& a, Value& b);
Value& length(Builder& builder, Value& x);
Value& distance(Builder& builder, Value& a, Value& b);
Value& normalize(Builder& builder, Value& x);
Value& face_forward(Builder& builder, Value& normal, Value& incident, Value& reference);
Value& reflect(Builder& builder, Value& incident, Value& normal);
Value& refract(Builder& builder, Value& incident, Value& normal, Value& eta);
std::pair<Value*, Value*> fraction_and_whole(Builder& builder, Value& x);  // modf.

Value& cross(Builder& builder, Value& a, Value& b);

// Integers or floats, as another type with the same number of bits in all. Lower components hold the lower bits.
Value& bitcast(Builder& builder, Value& value, ValueType to);

using Matrix = std::vector<Value*>;  // Its columns.

Matrix scale(Builder& builder, const Matrix& matrix, Value& scalar);
Value& multiply(Builder& builder, const Matrix& matrix, Value& column);
Value& multiply(Builder& builder, Value& row, const Matrix& matrix);
Matrix multiply(Builder& builder, const Matrix& left, const Matrix& right);
Matrix outer_product(Builder& builder, Value& column, Value& row);
Matrix transpose(Builder& builder, const Matrix& matrix);
Value& determinant(Builder& builder, const Matrix& matrix);
Matrix inverse(Builder& builder, const Matrix& matrix);

}  // namespace shakedown::ssa
