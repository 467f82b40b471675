// Subscripts and length(): bounds, arrays whose size comes later, and arrays that only a constant may index.

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <string_view>

#include "core/glsl/built_ins/types.h"
#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/code/expressions.h"
#include "core/glsl/semantics/declarations.h"

namespace shakedown::glsl {
namespace code {
namespace {

constexpr Since kLengthOfVectors = {420, 310, {Extension::ARB_shading_language_420pack}};
constexpr Since kLengthAtLinking = {430, kNever, {Extension::ARB_shader_storage_buffer_object}};
constexpr Since kUnrollingIsNoExcuse = {130, 300};
constexpr Since kDynamicResourceIndex = {400, 320, {Extension::ARB_gpu_shader5}};

// These take an array that has no size, which is a variable or a member of a block.

std::string_view name_of_unsized(const tree::Expression& array) {
  const tree::Field* field = array.as<tree::Field>();
  return field != nullptr ? field->base().type().members[field->member()].name.view()
                          : tree::variable_of(array)->name.view();
}

bool is_sized_by_buffer(const tree::Expression& array) {
  const tree::Field* field = array.as<tree::Field>();
  return field != nullptr && tree::variable_of(array)->storage == Storage::kBuffer &&
         field->member() + 1 == field->base().type().length;
}

bool is_over_vertices(const Context& context, const tree::Expression& array) {
  return array.is<tree::Reference>() && is_arrayed_by_vertex(context, *tree::variable_of(array));
}

bool is_descriptor_array(const Context& context, const tree::Expression& array) {
  return has_descriptor_indexing(context.language, *tree::variable_of(array)) && array.is<tree::Reference>();
}

void note_index_of_unsized(Context& context, const tree::Expression& array, uint32_t index) {
  const int key = array.is<tree::Field>() ? static_cast<int>(array.to<tree::Field>().member()) : -1;
  uint32_t& largest = context.program.usage[tree::variable_of(array)].largest_index[key];
  largest = std::max(largest, index);
}

bool is_in_range(const Type& type, int64_t index) {
  return index >= 0 && index < (type.is_runtime_array() ? std::numeric_limits<int32_t>::max() : int64_t{type.length});
}

// The default of a specialisation constant may be out of range, as in `if (count > 0) last = a[count - 1]`.
bool is_stray_default(Context& context, const Type& type, const Value& index) {
  return index.is_constant && is_specialized(context, *index.expression) &&
         !is_in_range(type, value_of(context, *index.expression, index.location).integer());
}

void check_constant_index(Context& context, const tree::Expression& base, int64_t index, Location where) {
  const Type& type = base.type();
  if (!is_in_range(type, index)) {
    error(where, fmt::format("index {} is out of range for '{}'", index, type_name(type)));
  }
  if (type.is_runtime_array() && !is_sized_by_buffer(base)) note_index_of_unsized(context, base, index);
}

// GLSL 4.60 sections 4.1.7 and 4.3.9; GLSL ES 3.20 sections 4.1.7, 4.3.6 and 4.3.9.
void check_dynamic_index(const Context& context, tree::Index& element, Location where) {
  const Language& language = context.language;
  const tree::Expression& base = element.base();
  const tree::Variable* variable = tree::variable_of(base);
  if (!base.type().is_array() || variable == nullptr) return;

  if (base.type().is_runtime_array() && !is_sized_by_buffer(base) && !is_over_vertices(context, base) &&
      !is_descriptor_array(context, base)) {
    error(where, fmt::format("'{}' has no size, so its index must be a constant expression", name_of_unsized(base)));
  }

  const Type& inner = base.type().without_arrays();
  const bool is_image = inner.kind == Type::Kind::kImage && inner.image.sampled != 1;
  const bool is_sampler = inner.is_handle() && !is_image && inner.kind != Type::Kind::kAtomicCounter;
  const bool is_storage_block = inner.is_block && variable->storage == Storage::kBuffer;
  const bool is_uniform_block = inner.is_block && variable->storage == Storage::kUniform;
  const bool is_colour = language.stage == Stage::kFragment && variable->storage == Storage::kOutput &&
                         !variable->name.view().starts_with("gl_");

  if (language.is_es && (is_image || is_storage_block || is_colour)) {
    const char* what = is_image ? "images" : is_colour ? "fragment outputs" : "storage blocks";
    error(where, fmt::format("in GLSL ES, the index into an array of {} must be a constant expression", what));
  }
  if (is_sampler && !language.offers(kUnrollingIsNoExcuse) && !language.offers(kDynamicResourceIndex)) {
    element.error_unless_constant.assign(
        element, diagnostic(where, "the index into an array of samplers is not constant, even with loops unrolled"));
  } else if (is_sampler) {
    language.require(kDynamicResourceIndex, where, "a variable index into an array of samplers");
  } else if (is_uniform_block || is_storage_block) {
    language.require(kDynamicResourceIndex, where, "a variable index into an array of blocks");
  }
}

// An invocation of a tessellation control shader may write only to its own vertex.
bool is_another_vertex(const Context& context, const tree::Expression& base, const tree::Expression& index) {
  if (context.language.stage != Stage::kTessellationControl || !is_over_vertices(context, base)) return false;
  return tree::variable_of(base)->storage == Storage::kOutput &&
         !(index.is<tree::Reference>() && tree::variable_of(index)->name.view() == "gl_InvocationID");
}

}  // namespace

Value analyze_index(Context& context, Value base, const ast::Expression& subscript, Location where) {
  if (!base.type().is_indexable()) error(where, fmt::format("'{}' cannot be indexed", type_name(base.type())));
  const Value index = analyze_read(context, subscript);
  if (!index.type().is_scalar() || !index.type().value.is_int()) {
    error(index.location, fmt::format("an index must be an integer, not '{}'", type_name(index.type())));
  }
  if (base.is_place) {
    hold_place(context, base);
  } else {
    hold(context, base);
  }
  if (is_another_vertex(context, *base.expression, *index.expression)) {
    base.why_unwritable = "the index of its vertex is not gl_InvocationID";
  }

  const bool is_constant = index.is_constant && !is_stray_default(context, base.type(), index);
  tree::Index& element =
      context.builder.index(*base.expression, is_constant ? fold(context, index) : *index.expression);
  if (is_constant) {
    check_constant_index(context, element.base(), *tree::constant_integer(element.index()), index.location);
  } else if (!index.is_constant) {
    check_dynamic_index(context, element, index.location);
  }
  base.expression = &element;
  base.is_constant &= is_constant;
  base.is_temporary &= is_constant;
  return base;
}

Value analyze_method(Context& context, const ast::Expression& expression) {
  const Location where = expression.location;
  const Value base = analyze(context, expression.operand(0));
  const Type& type = base.type();
  if (expression.name.view() != "length" || !type.is_indexable()) {
    error(where, fmt::format("'{}' has no method '{}'", type_name(type), expression.name.view()));
  }
  if (expression.operands.size() > 1) error(expression.operand(1).location, "length() takes no arguments");
  if (type.is_array()) {
    context.language.require(kArrayValues, where, "the length() of an array");
  } else {
    context.language.require(kLengthOfVectors, where, "the length() of a vector or a matrix");
  }

  if (!type.is_runtime_array()) {
    return {.expression = &context.builder.integer(int_type(), type.length), .is_constant = true};
  }
  tree::Expression& array = *base.expression;
  if (!is_sized_by_buffer(array) && (!context.language.offers(kLengthAtLinking) || is_over_vertices(context, array) ||
                                     is_descriptor_array(context, array))) {
    error(where, fmt::format("'{}' has no size yet, so it has no length()", name_of_unsized(array)));
  }
  return {.expression = &context.builder.array_length(array)};
}

}  // namespace code

void resolve_array_lengths(tree::Shader& shader) {
  for (tree::Function& function : shader.functions()) {
    tree::Builder b(function);
    tree::for_each<tree::ArrayLength>(function.body(), [&](tree::ArrayLength& length) {
      const Type& type = length.array().type();
      if (!type.is_runtime_array()) length.replace_with(b.integer(int_type(), type.length));
    });
  }
}

}  // namespace shakedown::glsl
