// Statements that do more than assign: calls, atomics, barriers, emitted vertices, and side effects in expressions.

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "fuzzers/glsl/interface.h"
#include "fuzzers/glsl/statements.h"

namespace shakedown::fuzz::glsl {

void Statements::side_effects() {
  const Numeric type = c_.numeric();
  const Form* form = e_.draw_form(effect_forms(), type, /*may_be_loose=*/false);
  if (form == nullptr) return;
  std::string statement = e_.expand(form->pattern, type, 2);
  std::vector<Place> variables;
  for (const char mark : {'@', '`', '\\'}) {
    if (!statement.contains(mark)) continue;
    variables.push_back(declare(Type::of(mark == '\\' ? kInt.wide(type.components) : type)));
    while (statement.contains(mark)) statement.replace(statement.find(mark), 1, variables.back().text);
  }
  line(statement);
  for (const Place& variable : variables) {
    if (nesting_ > 0) observe(variable);
  }
}

// Inside a block it is shown at once, as it will be out of scope at the end of the function.
void Statements::keep_result(const Place& result, const std::string& value) {
  line(fmt::format("{} = {};", result.type.declare(result.text), value));
  c_.scope.push_back(result);
  if (nesting_ > 0) observe(result);
}

void Statements::any_call() {
  if (c_.callees.empty()) return;
  const Function callee = c_.pick(c_.callees);
  if (callee.is_pure || has_outputs()) call(callee);
}

void Statements::call(const Function& callee) {
  // The order in which arguments are copied back is undefined, so no two are in one variable. An index is constant or
  // is read before the call, so the callee cannot move it.
  std::vector<std::string> written;
  std::string arguments;
  for (const Parameter& parameter : callee.parameters) {
    if (!arguments.empty()) arguments += ", ";
    const Type& type = parameter.type;
    if (!parameter.is_written()) {
      arguments += e_.object(type, 1);
      continue;
    }
    const auto has_room = [&](const Type& part) {
      return part.name == type.name || (type.is_numeric() && part.numeric.scalar() == type.numeric.scalar() &&
                                        part.numeric.components > type.numeric.components);
    };
    std::optional<Place> place = e_.find_place(has_room, [&](const Place& variable) {
      return variable.is_writable() &&
             std::ranges::none_of(written, [&](const std::string& other) { return other.starts_with(variable.text); });
    });
    if (!place) place = declare(type);
    if (place->type.name != type.name) place = e_.components_of(*place, type.numeric.components);
    written.push_back(place->text);
    arguments += place->text;
  }
  std::string value = fmt::format("{}({})", callee.name, arguments);
  if (!callee.result || (!callee.is_pure && c_.percent(10))) return line(value + ";");
  const Place result = {c_.new_name('v'), *callee.result};
  if (result.type.is_numeric() && c_.has(Feature::kSideEffects) && c_.percent(50)) {
    const std::string taken = condition();
    value = fmt::format("{} ? {} : {}", taken, value, e_.value(result.type.numeric, 0));
  }
  keep_result(result, value);
}

void Statements::atomic() {
  if (!has_outputs()) return;
  std::string name = c_.one_of({"Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap"});
  const bool is_counter = !c_.dialect.is_vulkan() && c_.percent(40);
  const bool may_be_long = c_.has(Feature::kSizedTypes) && c_.percent(30);
  const std::optional<Place> found = e_.find_place(
      [&](const Type& part) {
        return part.numeric.is_int() && (part.numeric.bits == 32 || (may_be_long && part.numeric.bits == 64));
      },
      [](const Place& variable) {
        return variable.access == Place::Access::kBuffer || variable.access == Place::Access::kShared;
      });
  Place target = {"", Type::of(is_counter ? kUint : c_.index_type())};
  if (is_counter) {
    target.text = c_.interface->new_counter();
  } else if (found) {
    target = *found;
    if (!found->type.numeric.is_scalar()) {
      target = {fmt::format("{}[{}]", found->text, e_.below(kInt, found->type.numeric.components, 0)),
                Type::of(found->type.numeric.scalar())};
    }
  } else {
    target.text = c_.interface->new_buffer_member(target.type);
  }
  const Numeric type = target.type.numeric;
  if (type.bits == 64) c_.interface->require("GL_EXT_shader_atomic_int64");

  int operands = name == "CompSwap" ? 2 : 1;
  if (is_counter && (!c_.offers({460}) || c_.percent(40))) {
    name = c_.one_of({"", "Increment", "Decrement"});
    operands = 0;
  }
  std::string value = fmt::format("atomic{}{}({}", is_counter ? "Counter" : "", name, target.text);
  for (; operands > 0; --operands) value += ", " + e_.value(type, 1);
  if (c_.percent(25)) return line(value + ");");
  keep_result({c_.new_name('v'), target.type}, value + ")");
}

void Statements::image_write() {
  if (has_outputs()) line(e_.image_write());
}

// Every invocation must reach a control barrier, so one stands only at the top of main, and before any return.
void Statements::barrier() {
  if (!has_outputs()) return;
  if (function->name == "main" && nesting_ == 0 && !may_have_returned_ && c_.percent(60)) return line("barrier();");
  if (!c_.is_in(Stage::kCompute)) return;
  if (!c_.dialect.is_vulkan() && c_.percent(15)) return line("memoryBarrierAtomicCounter();");
  line(fmt::format("{}();", c_.one_of({"memoryBarrier", "memoryBarrierBuffer", "memoryBarrierShared",
                                       "memoryBarrierImage", "groupMemoryBarrier"})));
}

// Without buffers, the sums in the outputs would be lost with each vertex.
void Statements::emission() {
  if (c_.is_in(Stage::kTessellationControl) && c_.percent(30)) return barrier();
  if (!c_.is_in(Stage::kGeometry) || !has_outputs() || !c_.offers(kSince430) || trips_ > 8) return;
  line(c_.one_of({"EmitVertex();", "EmitVertex();", "EndPrimitive();"}));
}

}  // namespace shakedown::fuzz::glsl
