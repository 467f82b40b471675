// Reads calls and parameters. The IR passes everything by reference, so values and results travel in the caller's
// locals.
//
//   %r = OpFunctionCall %f %x %p   =>   store argument, x; call f(argument, p, result); r = load result

#include "core/spirv/reader/instructions.h"
#include "core/spirv/reader/program.h"

namespace shakedown::spirv::reader {
namespace {

struct CallArguments {
  void add(Parameter::Kind kind, const ssa::Path& path) {
    parameters.push_back({kind, path.type, path.storage()});
    paths.push_back(path);
  }

  void add_handle(const Datum& handle) {
    const auto* parts = handle.as<Datum::Parts>();
    if (parts != nullptr) add(Parameter::Kind::kPair, std::get<ssa::Path>((**parts)[0].form));
    add(Parameter::Kind::kValue, std::get<ssa::Path>((parts != nullptr ? (**parts)[1] : handle).form));
  }

  std::vector<Parameter> parameters;
  std::vector<ssa::Path> paths;
};

// The OpFunctionParameters of a function.
Instructions parameters_of(Instructions function) {
  size_t count = 0;
  while (count + 1 < function.size() && function[count + 1].opcode == spv::Op::OpFunctionParameter) ++count;
  return function.subspan(1, count);
}

void add_argument(Frame& frame, Id argument, Id type_id, CallArguments& arguments) {
  const DeclaredType& type = frame.declarations().declared_type(type_id);
  if (type.pointer && !type.is_address()) {
    if (HandleVariable* variable = frame.handle_variable(argument)) {
      arguments.add_handle(load_handle(frame, *variable));
    } else {
      arguments.add(Parameter::Kind::kReference, frame.pointer(argument));
    }
  } else if (type.has_handle) {
    const Datum handle = frame.datum(argument);
    require(handle.type == type.type, "an argument does not have the type of its parameter");
    arguments.add_handle(handle);
  } else {
    const ssa::Path place = frame.local(frame.declarations().storable_type(type_id), "argument");
    frame.store(place, frame.datum(argument));
    arguments.add(Parameter::Kind::kValue, place);
  }
}

// The handle that `places` stand for, as the type that the callee declares.
Datum handle_parameter(const Type& type, std::span<const ssa::Path> places) {
  const Type& given = *places[0].type;
  if (places.size() == 2) {
    require(type.kind == Type::Kind::kSampledImage, "the argument has another type");
    return {type, {Datum(places[0]), Datum(places[1])}};
  }
  // OpImage leaves an image in the place of the sampled image that it came from.
  require(&given == &type || (given.kind == Type::Kind::kSampledImage && given.element == &type),
          "the argument has another type");
  Datum handle(places[0]);
  handle.type = &type;
  return handle;
}

void define_parameter(Frame& frame, const Instruction& declaration, Parameter::Kind kind,
                      std::span<const ssa::Path> places) {
  const DeclaredType& type = frame.declarations().declared_type(declaration.type);
  if (kind == Parameter::Kind::kReference) {
    frame.define_pointer(declaration, places[0]);
  } else if (places[0].storage() != Storage::kHandle) {
    frame.define(declaration, frame.load_unchanging(places[0]));
  } else if (type.pointer) {
    const Datum handle = handle_parameter(frame.declarations().type(type.pointer->pointee), places);
    frame.define_as(declaration, HandleVariable{.contents = handle, .is_parameter = true});
  } else {
    frame.define(declaration, handle_parameter(frame.declarations().type(declaration.type), places));
  }
}

}  // namespace

void read_call(Frame& frame, const Instruction& instruction) {
  const Instructions callee = frame.module().function(instruction[0]);
  const Instructions declared = parameters_of(callee);
  require(instruction.from(1).size() == declared.size(), "the number of arguments is not that of the parameters");
  require(instruction.type == callee.front().type, "the result type is not the function's");

  CallArguments arguments;
  for (size_t index = 0; index < declared.size(); ++index) {
    add_argument(frame, instruction[index + 1], declared[index].type, arguments);
  }
  const bool has_result = !frame.declarations().is_void(instruction.type);
  if (has_result) {
    arguments.add(Parameter::Kind::kReference,
                  frame.local(frame.declarations().storable_type(instruction.type), "result"));
  }
  frame.builder().call(frame.program().callee(instruction[0], std::move(arguments.parameters)), arguments.paths);
  if (has_result) frame.define(instruction, frame.load_unchanging(arguments.paths.back()));
}

Variable* read_parameters(Frame& frame, const Instance& instance) {
  std::span<const Parameter> left = instance.parameters;
  const auto take = [&](std::string_view name) -> Variable& {
    require(!left.empty(), "an entry point cannot have parameters");
    const Parameter& parameter = left.front();
    left = left.subspan(1);
    return frame.builder().parameter(*parameter.type, parameter.storage, name);
  };
  for (const Instruction& declaration : parameters_of(instance.code)) {
    declaration.blamed_for([&] {
      const Parameter::Kind kind = left.empty() ? Parameter::Kind::kValue : left.front().kind;
      std::vector<ssa::Path> places = {take(frame.module().name(declaration.result))};
      if (kind == Parameter::Kind::kPair) places.emplace_back(take("sampler"));
      define_parameter(frame, declaration, kind, places);
    });
  }
  return left.empty() ? nullptr : &take("result");
}

}  // namespace shakedown::spirv::reader
