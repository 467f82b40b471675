// The fragment stage of a draw: from a pixel of a triangle to its colour.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/piglit/raster.h"
#include "harness/piglit/vertices.h"

namespace shakedown::piglit {

struct Pixel {
  static Pixel of(const Vec4& colour);  // Clamped and rounded.

  std::array<uint8_t, 4> channels = {};
  uint8_t undefined = 0;  // A bit for each channel. Those are 0.
};

struct Fragment {
  std::optional<Pixel> pixel;  // Unless it was discarded.

  // It read nothing that varies over the triangle and changed no buffer, so every later fragment is the same.
  bool stands_for_all = false;
};

struct Primitive {
  Triangle triangle;
  std::array<std::vector<interpreter::Scalar>, 3> varyings;  // The last corner provides the flat ones.
  uint32_t index;
};

class FragmentStage {
 public:
  FragmentStage(const tree::Shader& producer, const StageCode& stage, WindowSize window, Ledger& ledger);

  const std::vector<VaryingSource>& sources() const { return sources_; }
  bool has_side_effects() const { return has_side_effects_; }

  Fragment shade(const Primitive& primitive, int x, int y, Buffers& buffers);

 private:
  enum class Interpolation : uint8_t { kPerspective, kScreen, kFlat };

  struct InputScalar {
    interpreter::Place place;
    size_t source = 0;
    Interpolation interpolation = Interpolation::kPerspective;
  };

  void add_varying(const tree::Variable& output, const tree::Variable& input);
  void add_colour_output(const tree::Variable& output);
  interpreter::Scalar input(const Primitive& primitive, const Sample& sample, const interpreter::Place& place,
                            ValueType type);
  double window_coordinate(const Sample& sample, size_t component);
  Pixel colour() const;

  StageRunner runner_;
  WindowSize window_;
  std::vector<VaryingSource> sources_;
  interpreter::PlaceTable<InputScalar> inputs_;
  std::array<std::optional<interpreter::Place>, 4> channels_;
  bool has_side_effects_ = false;
  bool counts_rows_from_top_ = false;
  double pixel_centre_ = 0.5;
  bool has_read_varying_ = false;  // In this run.
};

}  // namespace shakedown::piglit
