// From a file to a valid SPIR-V module, by way of glslang or the assembler where need be.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/rejection.h"
#include "core/types/stage.h"

namespace shakedown {

using Words = std::vector<uint32_t>;

// The ways from GLSL to the SSA IR.
enum class Roads : uint8_t { kBoth, kOwn, kGlslang };
inline constexpr auto kRoadNames = std::to_array<std::string_view>({"both", "own", "glslang"});
inline std::string_view name_of(Roads roads) { return kRoadNames[static_cast<size_t>(roads)]; }

// A file that an #include found.
struct IncludedFile {
  std::string includer;  // The path of the file that asked, or empty for the shader itself.
  std::string name;
  bool is_quoted;
  std::string path;
  std::string contents;
};

struct LoadOptions {
  std::optional<Stage> stage = {};                // For GLSL, in place of the file's extension.
  std::vector<std::string> include_folders = {};  // -I
  std::vector<std::string> macros = {};           // -D, as NAME or NAME=VALUE
  Roads roads = Roads::kBoth;
  bool validate = true;
  std::optional<std::vector<IncludedFile>> included = {};  // If set, #include finds these and never looks on disk.
};

// A file whose kind is known.
struct Input {
  enum class Kind : uint8_t { kBinary, kAssembly, kGlsl, kScript };

  Kind kind;
  std::string path;
  std::string contents;  // Text has been through plain_text().
  Stage stage = {};      // Of GLSL.
};

// Whether the name has one of the extensions that load() knows.
bool is_shader_file(std::string_view path);

// `path` gives the language and the stage, the name in messages, and the folder for #include. It is not opened.
Expected<Input> identify(std::string_view path, std::string_view contents, const LoadOptions& options = {});

Expected<Words> load(const Input& input, const LoadOptions& options = {});
Expected<Words> load(std::string_view path, std::string_view contents, const LoadOptions& options = {});

// Asks the SPIR-V validator. Gives its complaint, with the word offset, if it has one.
std::optional<std::string> validation_error(std::span<const uint32_t> words);

std::string disassemble(std::span<const uint32_t> words);

}  // namespace shakedown
