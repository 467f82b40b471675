// The versions and profiles that exist, what each extension implies, and the macros that tell a shader of them.

#include "core/glsl/syntax/dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace shakedown::glsl::syntax {
namespace {

constexpr auto kDesktopVersions =
    std::to_array<uint16_t>({110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460});
constexpr auto kEsVersions = std::to_array<uint16_t>({100, 300, 310, 320});

struct Implication {
  Extension cause;
  Extension effect;
};

// The rest of the front end asks only for the effect. One pass settles them, as no effect is an earlier row's cause.
constexpr auto kImplications = [] {
  using enum Extension;
  return std::to_array<Implication>({
      {AMD_conservative_depth, ARB_conservative_depth},
      {AMD_gpu_shader_half_float, EXT_shader_explicit_arithmetic_types_float16},
      {AMD_gpu_shader_int16, EXT_shader_explicit_arithmetic_types_int16},
      {AMD_gpu_shader_int64, ARB_gpu_shader_int64},
      {EXT_clip_cull_distance, ARB_cull_distance},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float16},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float32},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float64},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int16},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int32},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int64},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int8},
      {EXT_texture_buffer, OES_texture_buffer},
      {EXT_texture_cube_map_array, OES_texture_cube_map_array},
      {GOOGLE_include_directive, GOOGLE_cpp_style_line_directive},
      {OES_geometry_point_size, EXT_geometry_point_size},
      {OES_geometry_shader, EXT_geometry_shader},
      {OES_shader_io_blocks, EXT_shader_io_blocks},
      {OES_tessellation_point_size, EXT_tessellation_point_size},
      {OES_tessellation_shader, EXT_tessellation_shader},
      {EXT_geometry_shader, EXT_shader_io_blocks},
      {EXT_tessellation_shader, EXT_shader_io_blocks},
  });
}();

// The registries grow, so any name with the prefix of one of their vendors is taken to be a real extension.
bool could_be_registered(std::string_view name) {
  static constexpr auto kVendors = std::to_array<std::string_view>(
      {"3DL",    "AMD", "AMDX",  "ANDROID", "ANGLE", "APPLE", "ARB", "ARM", "ATI", "EXT",  "GOOGLE",
       "HUAWEI", "IMG", "INTEL", "KHR",     "MESA",  "NV",    "NVX", "OES", "OVR", "QCOM", "WEBGL"});
  if (!name.starts_with("GL_")) return false;
  name.remove_prefix(3);
  return std::ranges::count(kVendors, name.substr(0, name.find('_'))) != 0;
}

const ExtensionInfo* find_extension(std::string_view name) {
  const auto all = all_extensions();
  const auto found = std::ranges::find(all, name, &ExtensionInfo::name);
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

Dialect::Dialect(Stage stage, Flavour flavour) : language_{.stage = stage, .flavour = flavour} {}

void Dialect::read_version(Line line) {
  const Token& number = line.expect(Token::Kind::kNumber, "a version number");
  uint16_t version = 0;
  if (number.size != 3 || std::from_chars(number.letters, number.letters + 3, version).ec != std::errc()) version = 0;
  const bool is_es = std::ranges::count(kEsVersions, version) != 0;
  if (!is_es && std::ranges::count(kDesktopVersions, version) == 0) {
    error(number.location(), fmt::format("there is no version {} of GLSL", describe(number)));
  }

  if (version >= 300 && is_es) {
    if (!line.accept("es")) line.expected("the profile 'es'");
  } else if (version >= 150) {
    has_compatibility_profile_ = line.accept("compatibility");
    if (!has_compatibility_profile_ && !line.accept("core") && !line.at_end()) {
      line.expected("the profile 'core' or 'compatibility'");
    }
  } else if (line.peek().is_word()) {
    error(line.peek().location(), fmt::format("version {} has no profiles", version));
  }
  line.expect_end();

  language_.version = version;
  language_.is_es = is_es;
  settle_version(number.location());
}

void Dialect::assume_version(Location where) { settle_version(where); }

void Dialect::settle_version(Location where) {
  if (language_.is_vulkan()) {
    language_.require({140, 310}, where, "a shader for Vulkan");
    if (has_compatibility_profile_) error(where, "Vulkan has no compatibility profile");
  }
  // These two are older than the #extension directive, so shaders use them without one.
  requested_[std::to_underlying(Extension::ARB_draw_buffers)] = !language_.is_es;
  requested_[std::to_underlying(Extension::ARB_texture_rectangle)] = !language_.is_es;
  settle_extensions();
}

void Dialect::settle_extensions() {
  language_.extensions = requested_;
  for (const auto [cause, effect] : kImplications) {
    if (language_.has(cause)) language_.extensions.set(std::to_underlying(effect));
  }
  const bool is_old = !language_.is_es && language_.version < 140;
  language_.is_compatibility = is_old || has_compatibility_profile_ || language_.has(Extension::ARB_compatibility);
}

bool Dialect::offers(const ExtensionInfo& extension) const {
  if (!language_.is_vulkan()) return language_.offers({extension.desktop, extension.es});
  // Shaders for Vulkan are often written once for desktop GLSL and ES, and name the extensions of both.
  return extension.extension != Extension::ARB_compatibility;
}

std::optional<Dialect::Missing> Dialect::read_extension(Line line) {
  const Token& name = line.expect(Token::Kind::kIdentifier, "the name of an extension");
  line.expect(Token::Kind::kColon, "':'");
  const std::string_view behaviour = line.peek().text();
  if (!line.accept("require") && !line.accept("enable") && !line.accept("warn") && !line.accept("disable")) {
    line.expected("'require', 'enable', 'warn' or 'disable'");
  }
  line.expect_end();
  const bool turns_on = behaviour != "disable";

  std::optional<Missing> missing;
  const ExtensionInfo* known = find_extension(name.text());
  if (name.text() == "all") {
    if (turns_on && behaviour != "warn") error(name.location(), "'all' takes only 'warn' or 'disable'");
    for (const ExtensionInfo& extension : all_extensions()) {
      const bool is_profile = extension.extension == Extension::ARB_compatibility;
      requested_[std::to_underlying(extension.extension)] = turns_on && offers(extension) && !is_profile;
    }
  } else if (known != nullptr && offers(*known)) {
    requested_[std::to_underlying(known->extension)] = turns_on;
  } else if (known == nullptr && could_be_registered(name.text())) {
    if (turns_on) missing = Missing{name, behaviour == "require"};
  } else if (behaviour == "require") {
    error(name.location(), fmt::format("{} has no extension {}", language_.name(), describe(name)));
  }
  settle_extensions();
  return missing;
}

std::optional<int> Dialect::predefined_value(std::string_view name) const {
  const auto one_if = [](bool is_defined) { return is_defined ? std::optional(1) : std::nullopt; };
  if (name == "__VERSION__") return language_.version;
  if (name == "VULKAN" && language_.is_vulkan()) return 100;
  if (!name.starts_with("GL_")) return std::nullopt;
  if (name == "GL_ES") return one_if(language_.is_es);
  if (name == "GL_es_profile") return one_if(language_.offers({kNever, 300}));
  if (name == "GL_core_profile") return one_if(language_.offers({150}));
  if (name == "GL_compatibility_profile") return one_if(has_compatibility_profile_);
  if (name == "GL_FRAGMENT_PRECISION_HIGH") return one_if(language_.offers({130, 100}));
  const ExtensionInfo* extension = find_extension(name);
  return one_if(extension != nullptr && offers(*extension) && language_.offers({extension->desktop, extension->es}));
}

}  // namespace shakedown::glsl::syntax
