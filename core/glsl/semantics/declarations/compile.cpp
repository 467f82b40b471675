// Analyses the units of a stage one by one, and links them.

#include <fmt/core.h>

#include <algorithm>

#include "core/alloc/parts.h"
#include "core/glsl/semantics/bindings.h"
#include "core/glsl/semantics/code.h"
#include "core/glsl/semantics/declarations/link.h"
#include "core/glsl/semantics/declarations/parts.h"

namespace shakedown::glsl {
namespace declarations {
namespace {

constexpr Since kGeometryStage = {150, 320, {Extension::EXT_geometry_shader}};
constexpr Since kTessellationStages = {
    400, 320, {Extension::ARB_tessellation_shader, Extension::EXT_tessellation_shader}};

void apply_invariant_pragma(const Context& context, Location pragma) {
  const Language& language = context.language;
  if (pragma.file == nullptr) return;
  if (language.is_es && language.version >= 300 && language.stage == Stage::kFragment) {
    error(pragma, "'#pragma STDGL invariant(all)' is not allowed in a fragment shader");
  }
  for (const Global* global : context.defaults.globals) {
    if (global->variable->storage == Storage::kOutput) global->variable->decorate(spv::Decoration::Invariant);
  }
}

void analyze_unit(Program& program, UnitDefaults& defaults) {
  const ast::Unit& unit = *defaults.source;
  Context context = {program, unit.language, defaults, tree::Builder(program.initializers)};
  const size_t earlier_calls = program.calls.size();
  for (const ast::Declaration& declaration : unit.declarations) declare(context, declaration);
  split_vertex_arrays(context);
  check_implicit_lengths(context);
  apply_invariant_pragma(context, unit.invariant_all);
  for (const auto& complaint : {find_recursion(std::span(program.calls).subspan(earlier_calls)),
                                find_mixed_fragment_outputs(program, defaults.globals)}) {
    if (complaint) error(complaint->where, complaint->message);
  }
}

void check_languages(const Interface& interface) {
  const Language& first = interface.units.front().source->language;
  for (const UnitDefaults& unit : interface.units) {
    const Language& language = unit.source->language;
    if (language.is_es != first.is_es || (language.is_es && language.version != first.version)) {
      fail_link(start_of(unit), fmt::format("{} cannot be linked with {}", language.name(), first.name()));
    }
  }
}

// Drivers compile a unit of these stages in any version, as it may be linked with a newer one.
void check_stage_exists(const Program& program) {
  const Stage stage = program.shader.stage();
  if (stage == Stage::kVertex || stage == Stage::kFragment || stage == Stage::kCompute) return;
  const Since& since = stage == Stage::kGeometry ? kGeometryStage : kTessellationStages;
  const auto may_have_it = [&](const UnitDefaults& unit) {
    return unit.source->language.offers(since) || !unit.source->missing_extension.view().empty();
  };
  if (std::ranges::any_of(program.interface.units, may_have_it)) return;
  const UnitDefaults& first = program.interface.units.front();
  fail_link(start_of(first), fmt::format("{} has no {} shaders", first.source->language.name(),
                                         stage == Stage::kGeometry ? "geometry" : "tessellation"));
}

void link(Program& program) {
  check_languages(program.interface);
  check_stage_exists(program);
  require_main(program);
  const UnitDefaults layout = link_stage_layout(program);
  link_subroutines(program);
  link_functions(program);
  link_globals(program, layout);
  check_locations(program);
  check_resources(program);
  set_execution_modes(program, layout, link_transform_feedback(program));
  remove_unused_built_ins(program);

  resolve_array_lengths(program.shader);
  propagate_precise(program);
  split_handles_from_structs(program.shader);
  assign_bindings(program.shader, layout.source->language.flavour);
}

// What looks like a mistake may be a feature of an extension that the unit enables and we lack.
Rejection excuse(Rejection rejection, const ast::Unit& unit) {
  const std::string_view extension = unit.missing_extension.view();
  if (rejection.kind != Rejection::Kind::kInvalid || extension.empty()) return rejection;
  return {Rejection::Kind::kUnsupported,
          fmt::format("extension {} is not supported, and without it:\n{}", extension, rejection.message)};
}

}  // namespace

void fail_link(Location where, std::string_view message) { throw LinkError{diagnostic(where, message)}; }

void fail_incomplete(Location where, std::string_view message) { throw LinkError{diagnostic(where, message), true}; }

}  // namespace declarations

Expected<Compiled> compile(std::span<const ast::Unit* const> units) {
  SHAKEDOWN_ASSERT(!units.empty());
  tree::ShaderPtr shader = tree::make_shader(units.front()->language.stage);
  const alloc::Root<alloc::Scratch> scratch = alloc::make_scratch();
  Interface interface;
  for (const ast::Unit* unit : units) interface.units.push_back({unit});
  Program program = {*shader, *scratch, interface, shader->add_function("initialize_globals", void_type())};

  const ast::Unit* current = nullptr;
  try {
    for (UnitDefaults& unit : interface.units) {
      current = unit.source;
      declarations::analyze_unit(program, unit);
    }
    if (interface.link_error) return Compiled{nullptr, std::move(interface.link_error)};
    declarations::link(program);
  } catch (Failure& failure) {
    return std::unexpected(declarations::excuse(std::move(failure.rejection), *current));
  } catch (LinkError& link_error) {
    return Compiled{nullptr, std::move(link_error)};
  }
  alloc::sweep(*shader);
  const auto version = [](const ast::Unit* unit) { return unit->language.version; };
  return Compiled{std::move(shader), std::nullopt, std::ranges::max(units, {}, version)->language};
}

}  // namespace shakedown::glsl
