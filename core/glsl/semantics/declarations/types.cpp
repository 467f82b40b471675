// Makes the types that declarations spell: arrays and structs.

#include "core/glsl/built_ins/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/declarations/parts.h"
#include "core/support/limits.h"

namespace shakedown::glsl {
namespace declarations {
namespace {

constexpr Since kArraysOfArrays = {430, 310, {Extension::ARB_arrays_of_arrays}};

TypeSize size_of(const Interface& interface, const Type& type) {
  if (type.is_array()) {
    const TypeSize element = size_of(interface, *type.element);
    return {element.depth + 1, element.members};
  }
  const auto found = interface.struct_sizes.find(&type);
  return found != interface.struct_sizes.end() ? found->second : TypeSize{};
}

void check_type_size(TypeSize size, Location where) {
  if (size.depth > limits::kTypeDepth) {
    not_supported(where, fmt::format("a type nested more than {} deep", limits::kTypeDepth));
  }
  if (size.members > limits::kTypeMembers) {
    not_supported(where, fmt::format("a type of more than {} members", limits::kTypeMembers));
  }
}

void check_type_count(const Interface& interface, Location where) {
  if (interface.struct_sizes.size() + interface.array_types.size() > limits::kTypes) {
    not_supported(where, fmt::format("more than {} array and struct types", limits::kTypes));
  }
}

uint32_t array_length(Context& context, const ast::Expression& dimension) {
  if (dimension.kind == ast::Expression::Kind::kUnsized) return 0;
  const int64_t length = constant_integer(context, dimension, "an array's size");
  if (length <= 0) error(dimension.location, fmt::format("an array's size must be positive, and is {}", length));
  if (length > std::numeric_limits<int32_t>::max()) error(dimension.location, "the array's size is too large");
  return static_cast<uint32_t>(length);
}

const Type* find_named_type(Context& context, std::string_view name) {
  if (const Type* type = find_built_in_type(name, context.language, context.types())) return type;
  const Symbol* symbol = context.symbols.find(name);
  return symbol != nullptr && symbol->kind == Symbol::Kind::kStruct ? symbol->type : nullptr;
}

// Structs of the same name and members are one type, in whichever units they are declared.
const Type& global_struct(Context& context, const ast::TypeSpecifier& specifier,
                          std::span<const TypeTable::MemberDescription> members) {
  const auto same_member = [](const Member& a, const TypeTable::MemberDescription& b) {
    return a.type == b.type && a.name.view() == b.name;
  };
  auto& structs = context.program.interface.structs;
  const std::string_view name = specifier.name.view();
  for (auto [at, end] = structs.equal_range(name); at != end; ++at) {
    SharedStruct& earlier = at->second;
    if (earlier.unit == &context.defaults || !std::ranges::equal(earlier.type->members, members, same_member)) continue;
    earlier.unit = &context.defaults;
    return *earlier.type;
  }
  const Type& type = make_struct(context, name, specifier.location, members, false);
  structs.emplace(name, SharedStruct{&type, &context.defaults});
  return type;
}

const Type& define_struct(Context& context, const ast::TypeSpecifier& specifier) {
  std::vector<TypeTable::MemberDescription> members;
  for (Declared& member : read_members(context, specifier.members, false)) {
    member.qualifiers.allow_only({Slot::kPrecision}, "a member of a struct");
    check_name(context, member.name, member.where);
    resolve_precision(context, member);
    require_sizes(*member.type, member.where, "a member of a struct");
    if (member.type->without_arrays().kind == Type::Kind::kAtomicCounter) {
      error(member.where, "a struct cannot hold an atomic counter");
    }
    members.push_back({member.type, member.name});
  }
  if (members.empty()) error(specifier.location, "a struct needs at least one member");

  const std::string_view name = specifier.name.view();
  const Type& type = context.symbols.is_global_scope() ? global_struct(context, specifier, members)
                                                       : make_struct(context, name, specifier.location, members, false);
  if (!name.empty()) add_symbol(context, name, specifier.location, {.kind = Symbol::Kind::kStruct, .type = &type});
  return type;
}

[[noreturn]] void reject_type_name(const Language& language, const ast::TypeSpecifier& specifier) {
  const std::string_view name = specifier.name.view();
  if (const Since* since = built_in_type_since(name)) {
    language.require(*since, specifier.location, fmt::format("type '{}'", name));
  }
  error(specifier.location, fmt::format("unknown type name '{}'", name));
}

}  // namespace

const Type& resolve_type(Context& context, const ast::TypeSpecifier& specifier) {
  const Language& language = context.language;
  const Type* type =
      specifier.defines_struct ? &define_struct(context, specifier) : find_named_type(context, specifier.name.view());
  if (type == nullptr) reject_type_name(language, specifier);
  if (!specifier.dimensions.empty()) language.require({120, 100}, specifier.location, "an array type before the name");
  return with_dimensions(context, *type, specifier.dimensions);
}

const Type& with_dimensions(Context& context, const Type& element, const alloc::List<ast::Expression>& dimensions) {
  if (dimensions.empty()) return element;
  const Location where = dimensions.first()->location;
  if (element.is_void()) error(where, "an array cannot be of type 'void'");

  std::vector<uint32_t> lengths;
  TypeSize size = size_of(context.program.interface, element);
  for (const ast::Expression& dimension : dimensions) {
    if (element.is_array() || !lengths.empty()) {
      context.language.require(kArraysOfArrays, dimension.location, "an array of arrays");
    }
    ++size.depth;
    check_type_size(size, where);
    lengths.push_back(array_length(context, dimension));
  }
  const Type* type = &element;
  for (size_t index = lengths.size(); index-- > 0;) {
    type = &context.types().array(*type, lengths[index]);
    context.program.interface.array_types.insert(type);
  }
  check_type_count(context.program.interface, where);
  return *type;
}

const Type& with_length(TypeTable& types, const Type& array, uint32_t length) {
  return types.array(*array.element, length);
}

const Type& with_element(TypeTable& types, const Type& arrays, const Type& innermost) {
  return arrays.is_array() ? types.array(with_element(types, *arrays.element, innermost), arrays.length) : innermost;
}

std::vector<Declared> read_members(Context& context, const alloc::List<ast::Declaration>& members, bool is_block) {
  std::vector<Declared> result;
  std::unordered_set<std::string_view> names;
  for (const ast::Declaration& member : members) {
    if (member.type == nullptr || member.declarators.empty())
      error(member.location, "a member needs a type and a name");
    if (member.type->defines_struct && (is_block || context.language.version != 110)) {
      error(member.type->location,
            fmt::format("a struct cannot be defined inside a {}", is_block ? "block" : "struct"));
    }
    const Qualifiers qualifiers = Qualifiers::read(context, member.qualifiers);
    const Type& type = resolve_type(context, *member.type);
    for (const ast::Declarator& declarator : member.declarators) {
      const std::string_view name = declarator.name.view();
      const Location where = declarator.location;
      if (type.is_void()) error(where, fmt::format("member '{}' cannot be of type 'void'", name));
      if (declarator.initializer != nullptr) error(where, fmt::format("member '{}' cannot have an initialiser", name));
      if (!names.insert(name).second) error(where, fmt::format("duplicate member '{}'", name));
      if (names.size() > limits::kStructMembers) {
        not_supported(where, fmt::format("a struct or a block of more than {} members", limits::kStructMembers));
      }
      result.push_back({name, where, &with_dimensions(context, type, declarator.dimensions), qualifiers});
    }
  }
  return result;
}

const Type& make_struct(Context& context, std::string_view name, Location where,
                        std::span<const TypeTable::MemberDescription> members, bool is_block) {
  Interface& interface = context.program.interface;
  TypeSize size;
  for (const TypeTable::MemberDescription& member : members) {
    const TypeSize inner = size_of(interface, *member.type);
    size = {std::max(size.depth, inner.depth + 1), size.members + inner.members + 1};
  }
  check_type_size(size, where);
  const Type& type = context.types().structure(name, members, is_block);
  interface.struct_sizes[&type] = size;
  check_type_count(interface, where);
  return type;
}

bool contains(const Type& type, FunctionRef<bool(const Type&)> test) {
  if (test(type)) return true;
  if (type.is_indexable()) return contains(*type.element, test);
  return std::ranges::any_of(type.members, [&](const Member& member) { return contains(*member.type, test); });
}

void require_sizes(const Type& type, Location where, std::string_view what) {
  if (type.is_runtime_array()) error(where, fmt::format("an array that is {} needs a size", what));
  require_inner_sizes(type, where);
}

void require_inner_sizes(const Type& type, Location where) {
  for (const Type* outer = &type; outer->is_array(); outer = outer->element) {
    if (outer->element->is_runtime_array()) error(where, "only the outermost dimension of an array may lack a size");
  }
}

void check_scalar_count(const Type& type, Location where) {
  if (type.is_runtime_array()) return check_scalar_count(*type.element, where);
  if (type.scalar_count > limits::kVariableScalars) {
    not_supported(where, fmt::format("a variable of more than {} scalars", limits::kVariableScalars));
  }
}

}  // namespace declarations

const Type* find_type(Context& context, const ast::TypeSpecifier& specifier) {
  if (specifier.defines_struct) error(specifier.location, "a struct cannot be defined in a constructor");
  const Type* type = declarations::find_named_type(context, specifier.name.view());
  return type != nullptr ? &declarations::with_dimensions(context, *type, specifier.dimensions) : nullptr;
}

}  // namespace shakedown::glsl
