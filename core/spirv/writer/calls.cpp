// Calls and parameters. The IR passes any place by reference, but SPIR-V passes only whole variables, and only of some
// storage classes. Copying in and out would be wrong where arguments alias. So the callee is written once for each
// shape of arguments that it is given, and rebuilds each place from the root and the dynamic indices:
//
//   f(a[i].x)   f(buffer.y)   f(p) { ... p ... }
//     =>   f1(a, i)   f2()   f1(a, i) { ... a[i].x ... }   f2() { ... buffer.y ... }
//
// SPIR-V lets a consumer assume that no two variables or parameters are the same memory. So a function has one name for
// each variable: a global is not passed, and a local that is in several arguments is passed once.

#include <algorithm>

#include "core/spirv/writer/function_writer.h"

namespace shakedown::spirv::writing {
namespace {

using spv::Op;

// Otherwise the callee names the global itself.
bool passes_root(const Place& place) {
  return !place.is_global || (place.storage == Storage::kHandle && place.steps.empty());
}

}  // namespace

void FunctionWriter::write_call(const ssa::Call& call) {
  std::vector<Id> passed;
  std::vector<Id> roots;
  std::vector<Place> shapes;  // The root of each is 0, or the number, from 1, of the first argument with that local.
  shapes.reserve(call.derefs().size());
  for (const ssa::Deref& argument : call.derefs()) {
    Place& shape = shapes.emplace_back(place_of(argument));
    const size_t earlier = std::ranges::find(roots, shape.root) - roots.begin();
    roots.push_back(shape.root);
    if (shape.storage == Storage::kFunction && earlier + 1 < roots.size()) {
      shape.root = earlier + 1;
    } else if (passes_root(shape)) {
      passed.push_back(std::exchange(shape.root, 0));
      shape.is_global = false;
    }
    for (Place::Step& step : shape.steps) {
      if (step.is_dynamic()) passed.push_back(std::exchange(step.index, 0));
    }
  }
  const Id callee = module_.instance(call.callee(), std::move(shapes));
  emit(Op::OpFunctionCall, declarations_.void_type(), callee, std::span<const Id>(passed));
}

void FunctionWriter::begin_function() {
  std::vector<Id> types;
  std::vector<Id> ids;
  const auto receive = [&](Id type) {
    types.push_back(type);
    return ids.emplace_back(declarations_.new_id());
  };

  std::vector<Id> roots;
  auto shape = instance_.arguments.begin();
  for (const Variable& parameter : function_.parameters()) {
    Place& place = variables_[&parameter] = *shape++;
    if (place.is_physical()) {
      place.root = receive(declarations_.type_id(ValueType::integer(64)));
    } else if (!place.is_global && place.root != 0) {
      place.root = roots[place.root - 1];
    } else if (!place.is_global) {
      place.root = receive(declarations_.pointer_type(place.storage, *place.root_type));
      if (place.steps.empty()) declarations_.describe(place.root, parameter);
    }
    roots.push_back(place.root);
    for (Place::Step& step : place.steps) {
      if (step.is_dynamic()) step.index = receive(declarations_.type_id(step.index_type));
    }
  }

  const Id type = declarations_.function_type(types);
  declarations_.name(instance_.id, function_.name());
  code_.add(Op::OpFunction, declarations_.void_type(), instance_.id, spv::FunctionControlMask::MaskNone, type);
  for (size_t index = 0; index < ids.size(); ++index) code_.add(Op::OpFunctionParameter, types[index], ids[index]);
}

}  // namespace shakedown::spirv::writing
