// The steps of linking the units of one stage. compile.cpp takes them in order.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/glsl/semantics/declarations/interface.h"

namespace shakedown::glsl::declarations {

// These throw a LinkError.
[[noreturn]] void fail_link(Location where, std::string_view message);
[[noreturn]] void fail_incomplete(Location where, std::string_view message);

// The place of an error that is about no one declaration.
inline Location start_of(const UnitDefaults& unit) { return {unit.source->files.first(), 0}; }

// At the end of each unit.
void split_vertex_arrays(Context& context);

// Why the calls or the writes so far are illegal. It is a compile error if one unit shows it, and else a link error.
struct Complaint {
  Location where;
  std::string message;
};
std::optional<Complaint> find_recursion(std::span<const CallSite> calls);
std::optional<Complaint> find_mixed_fragment_outputs(const Program& program, std::span<Global* const> globals);

void require_main(const Program& program);
UnitDefaults link_stage_layout(const Program& program);  // The layouts of all the units, as if of one.
void link_subroutines(Program& program);
void link_functions(Program& program);  // Removes those that `main` does not reach.
void link_globals(Program& program, const UnitDefaults& layout);
void check_locations(const Program& program);
void check_resources(const Program& program);
bool link_transform_feedback(const Program& program);  // Says whether there is any.
void set_execution_modes(const Program& program, const UnitDefaults& layout, bool has_transform_feedback);
void remove_unused_built_ins(const Program& program);

}  // namespace shakedown::glsl::declarations
