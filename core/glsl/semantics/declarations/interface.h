// What the declarations of a stage leave behind, for later declarations and for linking.
//
// Each unit has variables of its own until linking merges those that are the same. Functions and struct types are
// shared from the start.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/glsl/front_end.h"
#include "core/glsl/semantics/declarations/qualifiers.h"

namespace shakedown::glsl {
namespace declarations {

// A variable, a parameter or a member, as the text has it.
struct Declared {
  std::string_view name;
  Location where;
  const Type* type;
  Qualifiers qualifiers;
};

// The bytes of a transform feedback buffer that an output is written to.
struct Capture {
  uint32_t buffer;
  uint64_t begin;
  uint64_t end;
  uint32_t alignment;
};

// A variable or a block at global scope, in one unit.
struct Global {
  tree::Variable* variable;
  UnitDefaults* unit;
  std::string_view name;  // Of a block, its own name and not its instance's.
  Location where;
  Qualifiers qualifiers = {};  // With the defaults that applied to it.

  bool is_arrayed_by_vertex = false;
  bool is_redeclared = false;         // A built-in that the text declares.
  bool is_in_built_in_block = false;  // A member of gl_PerVertex.
  bool is_merged = false;             // Other variables have taken its place.

  bool has_initializer = false;
  const tree::Constant* initial_value = nullptr;  // If the initialiser is constant.
  std::vector<Capture> captures = {};

  bool is_built_in() const { return name.starts_with("gl_"); }
  bool is_block() const { return variable->type->without_arrays().is_block; }
};

// A function as its declarations in any unit have it, or a subroutine type.
struct Signature {
  const Type* result;
  FunctionSymbol symbol;
  std::vector<std::optional<uint32_t>> precisions = {};  // In GLSL ES: the result's, then the parameters'.
  const UnitDefaults* prototyped_in = nullptr;           // The latest unit to do so.
  const UnitDefaults* declared_in = nullptr;
  const UnitDefaults* defined_in = nullptr;
  std::vector<std::string_view> subroutine_types = {};
  std::optional<uint32_t> subroutine_index = {};
};

// The function that a call through a subroutine uniform goes to. Its first parameter is the uniform's value.
struct Dispatcher {
  const Signature* type;
  tree::Function* function;
};

struct TypeSize {
  uint32_t depth = 0;
  uint64_t members = 0;
};

struct SharedStruct {
  const Type* type;
  const UnitDefaults* unit;  // The latest to declare it.
};

}  // namespace declarations

struct UnitDefaults {
  const ast::Unit* source;

  // What `layout(...) in;` and its like have set so far.
  declarations::Qualifiers inputs = {};
  declarations::Qualifiers outputs = {};
  declarations::Qualifiers uniforms = {};
  declarations::Qualifiers buffers = {};

  // For each open scope, the default precisions that it sets: of float, int and each opaque type.
  std::vector<std::map<const Type*, uint32_t>> precisions = {{}};

  std::map<uint32_t, uint64_t> next_counter_offsets = {};  // By binding.
  std::set<std::pair<Storage, std::string_view>> block_names = {};
  std::map<std::string_view, declarations::Signature> subroutine_types = {};

  // The members that the unit's redeclaration of gl_PerVertex or gl_PerFragment keeps.
  std::map<Storage, std::vector<std::string_view>> built_in_blocks = {};

  std::vector<declarations::Global*> globals = {};
};

struct Interface {
  std::deque<UnitDefaults> units;
  std::deque<declarations::Global> globals;
  std::unordered_map<const tree::Variable*, declarations::Global*> global_of;
  std::vector<std::pair<tree::Variable*, Location>> unsized_locals;

  std::deque<declarations::Signature> functions;
  std::unordered_map<std::string_view, std::multimap<OverloadKey, declarations::Signature*>> functions_by_name;
  std::vector<declarations::Dispatcher> dispatchers;

  std::multimap<std::string_view, declarations::SharedStruct> structs;  // Those at global scope.
  std::unordered_map<const Type*, declarations::TypeSize> struct_sizes;
  std::unordered_set<const Type*> array_types;
  uint64_t constant_scalars = 0;

  std::map<uint32_t, std::pair<uint32_t, Location>> xfb_strides;  // By buffer.

  // A unit may show that the stage cannot link. That is told only if all the units compile.
  std::optional<LinkError> link_error;

  void defer_link_error(Location where, std::string_view message) {
    if (!link_error) link_error = {diagnostic(where, message)};
  }
};

}  // namespace shakedown::glsl
