// Reads the instructions that build, take apart, copy and choose between values.

#include <array>

#include "core/spirv/reader/instructions.h"
#include "core/spirv/reader/selectors.h"

namespace shakedown::spirv::reader {
namespace {

using enum spv::Op;

// The components must be those of `type`.
ssa::Value& gather(Frame& frame, ValueType type, std::span<const ssa::Source> components) {
  require(components.size() == type.components && !type.is_scalar(), "the number of components does not fit the type");
  ssa::Swizzle swizzle;
  bool has_one_source = true;
  for (const ssa::Source& component : components) {
    require(component.type() == type.element(), "a component has the wrong type");
    has_one_source &= component.value == components[0].value;
    swizzle.push_back(component.swizzle[0]);
  }
  return has_one_source ? frame.builder().value_of({*components[0].value, swizzle}) : frame.builder().vec(components);
}

Datum construct(Frame& frame, const Instruction& instruction) {
  const Type& type = frame.declarations().storable_type(instruction.type);
  if (type.is_numeric()) {
    std::vector<ssa::Source> components;
    for (const Id id : instruction.operands) {
      const ssa::Source source = frame.value(id);
      for (unsigned index = 0; index < source.swizzle.count; ++index) components.push_back(source.component(index));
    }
    return gather(frame, type.value, components);
  }
  require(instruction.operands.size() == type.length, "the number of constituents does not fit the type");
  std::vector<Datum> parts;
  for (uint32_t index = 0; index < type.length; ++index) {
    parts.push_back(frame.datum(instruction[index]));
    require(same_shape(*parts.back().type, type.child(index)), "a constituent has the wrong type");
  }
  return {type, std::move(parts)};
}

Datum extract(Frame& frame, const Instruction& instruction) {
  Datum datum = frame.datum(instruction[0]);
  for (const uint32_t index : instruction.from(1)) datum = frame.part(datum, index);
  return datum;
}

Datum insert(Frame& frame, const Instruction& instruction) {
  const Datum whole = frame.datum(instruction[1]);
  require(same_shape(*whole.type, frame.declarations().storable_type(instruction.type)),
          "the composite does not have the result type");
  return frame.with_part(whole, instruction.from(2), frame.datum(instruction[0]));
}

Datum shuffle(Frame& frame, const Instruction& instruction) {
  const ValueType type = frame.result_type(instruction);
  const std::array<ssa::Source, 2> vectors = {frame.value(instruction[0]), frame.value(instruction[1])};
  std::vector<ssa::Source> components;
  for (const uint32_t selector : instruction.from(2)) {
    const std::optional<Lane> lane =
        shuffled_lane(numeric_type(vectors[0].type()), numeric_type(vectors[1].type()), selector);
    components.push_back(lane ? vectors[lane->vector].component(lane->component)
                              : frame.builder().undef(type.element()));
  }
  return gather(frame, type, components);
}

// Since SPIR-V 1.4 a scalar condition may choose between vectors, and between composites.
Datum select(Frame& frame, const Instruction& instruction) {
  const Type& type = frame.declarations().storable_type(instruction.type);
  ssa::Builder& builder = frame.builder();
  if (type.is_numeric()) {
    ssa::Source condition = frame.value(instruction[0]);
    if (condition.type().is_scalar()) condition = condition.then(ssa::Swizzle::repeat(0, type.value.components));
    return checked_alu(frame, ssa::Op::kSelect, type.value,
                       std::array<ssa::Source, 3>{condition, frame.value(instruction[1]), frame.value(instruction[2])});
  }

  // A branch would make an undefined condition undefined behaviour, where a select only passes it on.
  ssa::Value& condition = frame.value(instruction[0], ValueType::boolean());
  const auto choose = [&](const auto& self, const Datum& if_true, const Datum& if_false) -> Datum {
    frame.declarations().spend(1);
    if (if_true.type->is_numeric()) {
      return builder.alu(ssa::Op::kSelect, {condition, frame.value(if_true), frame.value(if_false)});
    }
    std::vector<Datum> parts;
    for (uint32_t index = 0; index < if_true.type->length; ++index) {
      const Datum first = frame.part(if_true, index);
      parts.push_back(self(self, first, frame.part(if_false, index)));
    }
    return {*if_true.type, std::move(parts)};
  };
  const Datum if_true = frame.datum(instruction[1]);
  const Datum if_false = frame.datum(instruction[2]);
  require(same_shape(*if_true.type, type) && same_shape(*if_false.type, type), "an object has the wrong type");
  return choose(choose, if_true, if_false);
}

void read_copy_object(Frame& frame, const Instruction& instruction) {
  const DeclaredType& type = frame.declarations().declared_type(instruction.type);
  if (const TexelPointer* texel = frame.texel_pointer(instruction[0])) {
    frame.define_as(instruction, *texel);
  } else if (type.pointer && !type.is_address()) {
    if (frame.handle_variable(instruction[0]) != nullptr) {
      decline("a copy of a pointer to a variable that holds an image or a sampler is not supported");
    }
    frame.define_pointer(instruction, frame.pointer(instruction[0]));
  } else {
    frame.define(instruction, frame.datum(instruction[0]));
  }
}

}  // namespace

std::pair<ValueType, ValueType> pair_types(Frame& frame, const Instruction& instruction) {
  const Type& type = frame.declarations().type(instruction.type);
  require(type.is_struct() && type.length == 2 && type.child(0).is_numeric() && type.child(1).is_numeric(),
          "the result type is not a struct of two scalars or vectors");
  return {type.child(0).value, type.child(1).value};
}

void define_pair(Frame& frame, const Instruction& instruction, ssa::Value& first, ssa::Value& second) {
  require(pair_types(frame, instruction) == std::pair(first.type(), second.type()),
          "a member of the result has the wrong type");
  frame.define(instruction, {frame.declarations().type(instruction.type), {first, second}});
}

bool read_composite(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode) {
    case OpUndef:
      frame.define(instruction, Constant::undefined(frame.declarations().storable_type(instruction.type)));
      return true;
    case OpCompositeConstruct: frame.define(instruction, construct(frame, instruction)); return true;
    case OpCompositeExtract: frame.define(instruction, extract(frame, instruction)); return true;
    case OpCompositeInsert: frame.define(instruction, insert(frame, instruction)); return true;
    case OpVectorShuffle: frame.define(instruction, shuffle(frame, instruction)); return true;
    case OpSelect: frame.define(instruction, select(frame, instruction)); return true;
    case OpCopyObject:
    case OpCopyLogical:
    case OpExpectKHR: read_copy_object(frame, instruction); return true;
    default: return false;
  }
}

}  // namespace shakedown::spirv::reader
