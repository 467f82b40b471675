#include "core/glsl/built_ins/functions/formulas.h"

#include <array>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

namespace shakedown::glsl::built_ins::formulas {
namespace {

using ssa::Op;

// A vector from its components, or a matrix from its columns.
Term build(const Type& type, FunctionRef<Term(uint32_t)> part) {
  std::vector<Term> parts;
  for (uint32_t index = 0; index < type.length; ++index) parts.push_back(part(index));
  return construct(type, parts);
}

// Determinants of square parts of a matrix, by expansion along their first column. A part is a set of columns and a set
// of rows, as bits.
class Minors {
 public:
  explicit Minors(Term matrix) : matrix_(matrix), all_((1U << matrix.type().length) - 1) {}

  Term whole() { return of(all_, all_); }

  Term cofactor(unsigned column, unsigned row) {
    const Term minor = of(all_ ^ (1U << column), all_ ^ (1U << row));
    return (column + row) % 2 == 0 ? minor : -minor;
  }

 private:
  Term of(unsigned columns, unsigned rows) {
    const unsigned first = std::countr_zero(columns);
    if (std::has_single_bit(columns)) return matrix_[first][std::countr_zero(rows)];
    std::optional<Term>& sum = known_[columns][rows];
    if (sum) return *sum;
    bool subtracts = false;
    for (unsigned rest = rows; rest != 0; rest &= rest - 1, subtracts = !subtracts) {
      const unsigned row = std::countr_zero(rest);
      const Term product = matrix_[first][row] * of(columns ^ (1U << first), rows ^ (1U << row));
      sum = !sum ? product : subtracts ? *sum - product : *sum + product;
    }
    sum = sum->saved(columns == all_ ? "determinant" : "minor");
    return *sum;
  }

  static constexpr size_t kSets = size_t{1} << kMaxComponents;

  Term matrix_;
  unsigned all_;
  std::array<std::array<std::optional<Term>, kSets>, kSets> known_;
};

const Type& integers_like(const Type& type) {
  return numeric_type(ValueType::integer(type.value.bits, type.value.components), type.is_signed);
}

// Vulkan counts, finds and moves fields of bits only in 32-bit words, so other integers are widened, or split.
Term word_of(Term x) {
  return x.converted(numeric_type(ValueType::integer(32, x.type().value.components), x.type().is_signed));
}

std::pair<Term, Term> low_and_high_words(Term x) {
  const Type& words = uint_type(x.type().value.components);
  return {x.converted(words), operate(Op::kUShr, {x, x.number(32)}).converted(words)};
}

bool is_long(Term x) { return x.type().value.bits == 64; }

// A count or a position, with a sign: a search that finds no bit gives -1.
Term on_words(Op op, Term words) { return operate(op, int_type(words.type().value.components), {&words, 1}); }

// Setting bit 5 adds 32 to a position, and leaves -1 as it is.
Term position_in_high(Op search, Term words) {
  const Term position = on_words(search, words);
  return operate(Op::kIOr, {position, position.number(32)});
}

}  // namespace

Term choose(Term x, Term y, Term takes_y) { return select(takes_y, y, x); }

Term modf(Term x, Term whole) {
  whole.assign(operate(Op::kTrunc, {x}));
  return x - whole;
}

Term frexp(Term x, Term exponent) {
  exponent.assign(operate(Op::kFrexpExponent, int_type(x.type().value.components), {&x, 1}));
  return operate(Op::kFrexpSignificand, {x});
}

Term reinterpret(Term x) {
  const Type& result = x.result_type();
  Term bits = x.type().value.is_float() ? operate(Op::kFloatToBits, {x}) : x;
  bits = operate(x.type().is_vector() ? Op::kPack : Op::kUnpack, integers_like(result), {&bits, 1});
  return result.value.is_float() ? operate(Op::kBitsToFloat, {bits}) : bits;
}

Term dot(Term x, Term y) { return x.type().is_scalar() ? x * y : operate(Op::kDot, {x, y}); }

Term length(Term x) { return operate(Op::kSqrt, {dot(x, x)}); }

Term distance(Term x, Term y) { return length((x - y).saved("difference")); }

Term cross(Term x, Term y) { return x.swizzle("yzx") * y.swizzle("zxy") - y.swizzle("yzx") * x.swizzle("zxy"); }

Term normalize(Term x) { return x * operate(Op::kInverseSqrt, {dot(x, x)}); }

Term face_forward(Term normal, Term incident, Term reference) {
  return select(dot(reference, incident) < 0, normal, -normal);
}

Term reflect(Term incident, Term normal) { return incident - 2 * dot(normal, incident) * normal; }

Term refract(Term incident, Term normal, Term eta) {
  const Term cosine = dot(normal, incident).saved("cosine");
  const Term k = (1 - eta * eta * (1 - cosine * cosine)).saved("k");
  return select(k < 0, k.number(0), eta * incident - (eta * cosine + operate(Op::kSqrt, {k})) * normal);
}

Term outer_product(Term column, Term row) {
  return build(column.result_type(), [&](uint32_t index) { return column * row[index]; });
}

Term transpose(Term matrix) {
  const Type& result = matrix.result_type();
  return build(result, [&](uint32_t row) {
    return build(*result.element, [&](uint32_t column) { return matrix[column][row]; });
  });
}

Term determinant(Term matrix) { return Minors(matrix).whole(); }

// The transpose of the cofactors, over the determinant.
Term inverse(Term matrix) {
  Minors minors(matrix);
  return build(matrix.type(), [&](uint32_t row) {
    return build(*matrix.type().element, [&](uint32_t column) { return minors.cofactor(column, row); }) /
           minors.whole();
  });
}

Term add_with_carry(Term x, Term y, Term carry) {
  carry.assign(operate(Op::kUAddCarry, {x, y}));
  return operate(Op::kIAdd, {x, y});
}

Term subtract_with_borrow(Term x, Term y, Term borrow) {
  borrow.assign(operate(Op::kUSubBorrow, {x, y}));
  return operate(Op::kISub, {x, y});
}

void multiply_extended(Term x, Term y, Term high, Term low) {
  high.assign(operate(x.type().is_signed ? Op::kSMulHigh : Op::kUMulHigh, {x, y}));
  low.assign(operate(Op::kIMul, {x, y}));
}

Term extract_field(Term x, Term offset, Term count) {
  const Op op = x.type().is_signed ? Op::kSBitfieldExtract : Op::kUBitfieldExtract;
  return operate(op, {word_of(x), word_of(offset), word_of(count)});
}

Term insert_field(Term base, Term field, Term offset, Term count) {
  return operate(Op::kBitfieldInsert, {word_of(base), word_of(field), word_of(offset), word_of(count)});
}

Term bit_count(Term x) {
  if (!is_long(x)) return on_words(Op::kBitCount, word_of(x.converted(numeric_type(x.type().value))));
  const auto [low, high] = low_and_high_words(x);
  return operate(Op::kIAdd, {on_words(Op::kBitCount, low), on_words(Op::kBitCount, high)});
}

// Read as unsigned, -1 is above every position.
Term find_lsb(Term x) {
  if (!is_long(x)) return on_words(Op::kFindLsb, word_of(x));
  const auto [low, high] = low_and_high_words(x);
  return operate(Op::kUMin, {on_words(Op::kFindLsb, low), position_in_high(Op::kFindLsb, high)});
}

// In a negative number it looks for the highest 0.
Term find_msb(Term x) {
  if (!is_long(x)) return on_words(x.type().is_signed ? Op::kSFindMsb : Op::kUFindMsb, word_of(x));
  if (x.type().is_signed) x = operate(Op::kIXor, {x, operate(Op::kSShr, {x, x.number(63)})}).saved("ones");
  const auto [low, high] = low_and_high_words(x);
  return operate(Op::kSMax, {on_words(Op::kUFindMsb, low), position_in_high(Op::kUFindMsb, high)});
}

// GLSL 4.40 deprecates the noise functions, and defines them to give 0.
Term noise(Term x) { return x.number(0); }

}  // namespace shakedown::glsl::built_ins::formulas
