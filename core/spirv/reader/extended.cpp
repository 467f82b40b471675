// Reads GLSL.std.450. Most of its instructions are rows of the tables; the rest expand to them.

#include <spirv/unified1/GLSL.std.450.h>

#include <array>

#include "core/spirv/reader/instructions.h"

namespace shakedown::spirv::reader {
namespace {

using ssa::Op;

constexpr size_t kFirstArgument = 2;

// The first arguments, which are floats of one type.
template <size_t kCount>
std::array<ssa::Value*, kCount> floats(Frame& frame, const Instruction& instruction) {
  std::array<ssa::Value*, kCount> values = {&frame.value(instruction[kFirstArgument])};
  require(values[0]->type().is_float(), "the first operand is not a float");
  for (size_t index = 1; index < kCount; ++index) {
    values[index] = &frame.value(instruction[kFirstArgument + index], values[0]->type());
  }
  return values;
}

ssa::Matrix square_matrix(Frame& frame, const Instruction& instruction) {
  ssa::Matrix matrix = matrix_operand(frame, instruction[kFirstArgument]);
  require(matrix.size() == matrix[0]->type().components, "the matrix is not square");
  return matrix;
}

ssa::Value& read_refract(Frame& frame, const Instruction& instruction) {
  const auto [incident, normal] = floats<2>(frame, instruction);
  ssa::Value* eta = &frame.value(instruction[kFirstArgument + 2]);
  require(eta->type().is_float() && eta->type().is_scalar(), "eta is not a scalar float");
  const unsigned bits = incident->type().bits;
  if (eta->type().bits != bits) eta = &frame.builder().alu(Op::kFToF, {*eta}, bits);
  return ssa::refract(frame.builder(), *incident, *normal, *eta);
}

// Null unless the instruction is one that expands to a single scalar or vector.
ssa::Value* expand(Frame& frame, const Instruction& instruction) {
  ssa::Builder& builder = frame.builder();
  switch (instruction[1]) {
    case GLSLstd450Length: return &ssa::length(builder, *floats<1>(frame, instruction)[0]);
    case GLSLstd450Normalize: return &ssa::normalize(builder, *floats<1>(frame, instruction)[0]);
    case GLSLstd450Distance: {
      const auto [a, b] = floats<2>(frame, instruction);
      return &ssa::distance(builder, *a, *b);
    }
    case GLSLstd450Cross: {
      const auto [a, b] = floats<2>(frame, instruction);
      require(a->type().components == 3, "the operands do not have 3 components");
      return &ssa::cross(builder, *a, *b);
    }
    case GLSLstd450FaceForward: {
      const auto [normal, incident, reference] = floats<3>(frame, instruction);
      return &ssa::face_forward(builder, *normal, *incident, *reference);
    }
    case GLSLstd450Reflect: {
      const auto [incident, normal] = floats<2>(frame, instruction);
      return &ssa::reflect(builder, *incident, *normal);
    }
    case GLSLstd450Refract: return &read_refract(frame, instruction);
    case GLSLstd450Determinant: return &ssa::determinant(builder, square_matrix(frame, instruction));
    case GLSLstd450PackDouble2x32:
      return &ssa::bitcast(builder, frame.value(instruction[kFirstArgument], ValueType::integer(32, 2)),
                           ValueType::floating(64));
    case GLSLstd450UnpackDouble2x32:
      return &ssa::bitcast(builder, frame.value(instruction[kFirstArgument], ValueType::floating(64)),
                           ValueType::integer(32, 2));
    default: return nullptr;
  }
}

// Modf and Frexp give their second result through a pointer, or else both in a struct.
void read_split(Frame& frame, const Instruction& instruction, bool is_frexp, bool gives_struct) {
  ssa::Builder& builder = frame.builder();
  ssa::Value& x = *floats<1>(frame, instruction)[0];
  std::optional<ssa::Path> out;
  if (!gives_struct) out = writable_pointer(frame, instruction[kFirstArgument + 1]);

  std::pair<ssa::Value*, ssa::Value*> parts;
  if (is_frexp) {
    const ValueType exponent = out ? out->type->value : pair_types(frame, instruction).second;
    require(exponent.is_int(), "the exponent is not an integer");
    parts.first = &builder.alu(Op::kFrexpSignificand, {x});
    parts.second = &builder.resize(builder.alu(Op::kFrexpExponent, {x}), exponent.bits, true);
  } else {
    parts = ssa::fraction_and_whole(builder, x);
  }
  if (out) {
    frame.store(*out, *parts.second);
    frame.define(instruction, *parts.first);
  } else {
    define_pair(frame, instruction, *parts.first, *parts.second);
  }
}

}  // namespace

void read_extended(Frame& frame, const Instruction& instruction) {
  const std::string_view set = extension_name(frame.module().definition(instruction[0]));
  if (set != "GLSL.std.450") decline("the instruction set {} is not supported", set);
  const uint32_t number = instruction[1];
  switch (number) {
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: read_split(frame, instruction, false, number == GLSLstd450ModfStruct); return;
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: read_split(frame, instruction, true, number == GLSLstd450FrexpStruct); return;
    case GLSLstd450MatrixInverse:
      define_matrix(frame, instruction, ssa::inverse(frame.builder(), square_matrix(frame, instruction)));
      return;
    default: break;
  }
  if (ssa::Value* result = expand(frame, instruction)) {
    frame.define(instruction, *result);
    return;
  }
  const ssa::Spelling spelling{ssa::Spelling::Set::kGlsl, static_cast<uint16_t>(number)};
  const Words arguments = instruction.from(kFirstArgument);
  if (number >= GLSLstd450Count || (!read_alu(frame, instruction, spelling, arguments) &&
                                    !read_intrinsic(frame, instruction, spelling, arguments))) {
    reject("GLSL.std.450 has no instruction {}", number);
  }
}

}  // namespace shakedown::spirv::reader
