// How the files that analyse declarations call each other. Each group below is one file.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/glsl/semantics/declarations.h"
#include "core/glsl/semantics/declarations/interface.h"

namespace shakedown::glsl::declarations {

// names.cpp
void check_name(const Context& context, std::string_view name, Location where);
Symbol& add_symbol(Context& context, std::string_view name, Location where, Symbol symbol);
Global& add_global(Context& context, const Declared& declared, Storage storage, std::string_view variable_name);
void add_variable_symbol(Context& context, const Declared& declared, tree::Variable& variable,
                         std::optional<uint32_t> member = {});
const Usage& usage_of(const Program& program, const tree::Variable& variable);

// types.cpp
const Type& resolve_type(Context& context, const ast::TypeSpecifier& specifier);
const Type& with_dimensions(Context& context, const Type& element, const alloc::List<ast::Expression>& dimensions);
const Type& with_length(TypeTable& types, const Type& array, uint32_t length);
const Type& with_element(TypeTable& types, const Type& arrays, const Type& innermost);
std::vector<Declared> read_members(Context& context, const alloc::List<ast::Declaration>& members, bool is_block);
const Type& make_struct(Context& context, std::string_view name, Location where,
                        std::span<const TypeTable::MemberDescription> members, bool is_block);
bool contains(const Type& type, FunctionRef<bool(const Type&)> test);  // It, or any type inside it.
void require_sizes(const Type& type, Location where, std::string_view what);
void require_inner_sizes(const Type& type, Location where);
void check_scalar_count(const Type& type, Location where);

// precision.cpp
void declare_default_precision(Context& context, const ast::Declaration& declaration);
void check_precision_qualifier(const Qualifiers& qualifiers, const Type& type);
void resolve_precision(const Context& context, Declared& declared);  // In GLSL ES, fills in the default.

// variables.cpp
Storage storage_of(const Context& context, const Qualifiers& qualifiers, const Type& type);
void resize_array(Context& context, tree::Variable& variable, const Type& type, Location where);

// varyings.cpp
Slots varying_slots(Stage stage, Storage storage);
std::string varying_noun(Stage stage, Storage storage);  // As in "a vertex shader input".
bool is_over_vertices(Stage stage, Storage storage, const Qualifiers& qualifiers);
void require_locations(const Language& language, Storage storage, const Qualifiers& qualifiers);
void check_varying(const Context& context, Storage storage, const Declared& declared, const Type& per_vertex,
                   bool is_member = false);
void check_invariant(const Language& language, Storage storage, Location where);
void size_by_vertices(Context& context, Global& global);

// transform_feedback.cpp
void check_output_routing(const Language& language, const Qualifiers& qualifiers);
void note_xfb_stride(Context& context, const Qualifiers& qualifiers);
void route_output(Context& context, Global& global);
std::vector<Capture> capture_members(const Declared& block, std::span<Declared> members, uint64_t instances);

// uniforms.cpp
Slots uniform_slots(const Type& type);
void check_uniform(Context& context, Declared& declared);
void check_binding(const Language& language, const Declared& declared, uint32_t binding_count);
void place_atomic_counter(Context& context, Declared& declared);
uint64_t element_count(const Type& type);  // Through all its dimensions; one with no size counts as 1.
uint64_t uniform_location_count(const Type& type);

// blocks.cpp
inline constexpr uint32_t kBlockBindings = 96;  // In OpenGL, for uniform blocks and for buffer blocks.
void declare_block(Context& context, const ast::Declaration& declaration);
void check_block_count(const Type& type, Location where);

// block_layout.cpp
tree::Packing packing_of(const Qualifiers& block);
void check_block_layout(const Language& language, const Qualifiers& qualifiers, Storage storage);
void check_member_offsets(const Language& language, const Declared& block, std::span<const Declared> members);
void locate_members(const Language& language, Declared& block, std::span<Declared> members, bool is_array);

// redeclarations.cpp
void redeclare_built_in(Context& context, const Declared& declared, Storage storage);
void redeclare_built_in_block(Context& context, const Declared& block, const ast::Declarator* instance,
                              std::span<const Declared> members, Storage storage);
void requalify(Context& context, const Qualifiers& qualifiers, const ast::Declarator& declarator);
void check_implicit_lengths(const Context& context);  // Of built-in arrays, once gl_in and gl_out are split.

// stage_layout.cpp
void declare_defaults(Context& context, const Qualifiers& qualifiers, Location where);
std::optional<uint32_t> vertex_count(Stage stage, Storage storage, const UnitDefaults& unit);
std::optional<std::array<uint32_t, 3>> local_size(const Qualifiers& inputs);

// functions.cpp
void declare_function(Context& context, const ast::Declaration& declaration);
bool have_same_parameter_types(const FunctionSymbol& a, const FunctionSymbol& b);
bool have_same_parameter_qualifiers(const FunctionSymbol& a, const FunctionSymbol& b);

// subroutines.cpp
void declare_subroutine_type(Context& context, const Declared& result, const Signature& signature);
void join_subroutine_types(Context& context, const Qualifiers& qualifiers, Signature& signature);
void declare_subroutine_uniforms(Context& context, const ast::Declaration& declaration, const Qualifiers& qualifiers);

}  // namespace shakedown::glsl::declarations
