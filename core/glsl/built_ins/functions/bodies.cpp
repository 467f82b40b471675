#include "core/glsl/built_ins/functions/bodies.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/alloc/frozen.h"
#include "core/alloc/parts.h"

namespace shakedown::glsl::built_ins {
namespace {

constexpr auto kParameterNames = std::to_array<std::string_view>({"a", "b", "c", "d"});

// Applies a definition to the parameters. It gives nothing for a void function.
struct Application {
  std::vector<Term> terms;

  std::optional<Term> operator()(ssa::Op op) const { return operate(op, terms[0].result_type(), terms); }

  std::optional<Term> operator()(const Operations& operations) {
    if (operations.swaps_operands) std::ranges::reverse(terms);
    const Type& type = terms[0].type();
    if (type.value.is_int()) return (*this)(type.is_signed ? operations.on_signed : operations.on_unsigned);
    return (*this)(type.value.is_bool() ? operations.on_booleans : operations.on_floats);
  }

  std::optional<Term> operator()(Term (*formula)(Term)) const { return formula(terms[0]); }
  std::optional<Term> operator()(Term (*formula)(Term, Term)) const { return formula(terms[0], terms[1]); }

  std::optional<Term> operator()(Term (*formula)(Term, Term, Term)) const {
    return formula(terms[0], terms[1], terms[2]);
  }

  std::optional<Term> operator()(Term (*formula)(Term, Term, Term, Term)) const {
    return formula(terms[0], terms[1], terms[2], terms[3]);
  }

  std::optional<Term> operator()(void (*formula)(Term, Term, Term, Term)) const {
    formula(terms[0], terms[1], terms[2], terms[3]);
    return std::nullopt;
  }
};

const tree::Function& build_body(std::string_view name, const Definition& definition, const Type& result,
                                 std::span<const BuiltInParameter> parameters) {
  const alloc::Site site = alloc::Site::current();
  tree::Function& function =
      *alloc::make_root<tree::Function>(site, name, result, tree::Function::Origin::kBuiltIn, site).release();
  tree::Builder builder(function);
  Application application;
  for (const BuiltInParameter& parameter : parameters) {
    const std::string_view parameter_name = kParameterNames[application.terms.size()];
    tree::Variable& variable = function.add_parameter(*parameter.type, parameter_name, parameter.direction);
    application.terms.emplace_back(builder, builder.reference(variable));
  }
  if (const std::optional<Term> value = std::visit(application, definition)) {
    builder.jump(tree::JumpKind::kReturn, &value->converted(result).use());
  }
  alloc::sweep(function);
  alloc::freeze(function);
  return function;
}

}  // namespace

const tree::Function& shared_body(std::string_view name, const Definition& definition, const Type& result,
                                  std::span<const BuiltInParameter> parameters) {
  // The definition, and the types of the parameters.
  using Key = std::array<const void*, 1 + kParameterNames.size()>;
  static std::mutex mutex;
  static std::map<Key, const tree::Function*> bodies;

  Key key = {&definition};
  std::ranges::transform(parameters, key.begin() + 1, &BuiltInParameter::type);
  const std::scoped_lock lock(mutex);
  const tree::Function*& body = bodies[key];
  if (body == nullptr) body = &build_body(name, definition, result, parameters);
  alloc::note_use_of(alloc::header_of(body));
  return *body;
}

}  // namespace shakedown::glsl::built_ins
