// The commands of a script's [test] section. Those that only set up a later one, such as `clear color`, `tolerance` and
// `ubo array index`, have become part of it.

#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/types/type.h"
#include "harness/piglit/lines.h"

namespace shakedown::piglit {

using Vec4 = std::array<float, 4>;

inline constexpr unsigned kClipPlanes = 8;

struct WindowSize {
  int width = 250;
  int height = 250;
};

// In pixels, from the bottom left.
struct Rectangle {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;
};

// Where OpenGL binds a buffer that shaders can write.
struct BindingPoint {
  enum class Target : bool { kStorage, kAtomicCounters };

  Target target = Target::kStorage;
  uint32_t index = 0;
};

struct Clear {
  Vec4 colour;
};

struct SetColour {
  Vec4 colour;
};

struct SetProjection {
  float left, right, bottom, top;
};

struct SetClipPlane {
  unsigned plane;
  Vec4 equation;
};

struct EnableClipPlane {
  unsigned plane;
  bool is_enabled;
};

struct SetUniform {
  std::string_view name;
  const Type* type;
  std::vector<uint64_t> bits;  // Column by column.
  uint32_t block_element;
};

struct BindBuffer {
  BindingPoint point;
  uint64_t size;
};

struct WriteBuffer {
  BindingPoint point;
  uint64_t offset;
  const Type* type;
  std::vector<uint64_t> bits;
};

struct DrawRectangle {
  float x, y, width, height;
};

struct Dispatch {
  std::array<uint32_t, 3> groups;
};

struct ProbePixels {
  Rectangle area;
  unsigned channels;
  Vec4 colour;
  Vec4 tolerance;
  bool compares_bytes;  // As piglit does for more than one pixel: colour and tolerance become whole steps of 1/255.
};

struct Comparison {
  std::string_view sign;
  bool (*holds)(std::partial_ordering);
};

struct ProbeBuffer {
  BindingPoint point;
  uint64_t offset;
  const Type* type;
  const Comparison* comparison;
  uint64_t bits;
};

struct ProbeUniform {
  enum class Property : uint8_t { kType, kSize, kOffset, kArrayStride, kMatrixStride, kIsRowMajor };

  std::string_view name;
  Property property;
  std::string value;  // A number in decimal, or a name such as GL_FLOAT_VEC2.
};

struct Command {
  using Action = std::variant<Clear, SetColour, SetProjection, SetClipPlane, EnableClipPlane, SetUniform, BindBuffer,
                              WriteBuffer, DrawRectangle, Dispatch, ProbePixels, ProbeBuffer, ProbeUniform>;

  Line line;
  Action action;
};

struct Test {
  std::vector<Command> commands;
  bool says_link = false;
  std::optional<Line> link_error;  // The line that says that the program must not link.
};

// Throws a Refusal.
Test parse_test(const std::vector<LineReader>& sections, WindowSize window);

}  // namespace shakedown::piglit
