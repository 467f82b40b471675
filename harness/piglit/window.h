// The window, as a stack of the triangles that were drawn since it was cleared.
//
// A pixel is shaded only when a probe reads it, and a triangle whose fragments cannot differ is shaded once. The
// exception is a shader that writes buffers, which runs for each fragment as it is drawn.

#pragma once

#include <optional>
#include <vector>

#include "harness/piglit/fragments.h"

namespace shakedown::piglit {

// The bounds of each channel over an area.
struct PixelRange {
  void cover(const Pixel& pixel);

  Rectangle area;
  Pixel least = {.channels = {255, 255, 255, 255}};
  Pixel greatest = {};
  uint8_t undefined = 0;  // As in a Pixel, but for any of them.
};

class Window {
 public:
  Window(const StageCode& vertex, const StageCode& fragment, WindowSize size, Ledger& ledger);

  void clear(const Vec4& colour);
  void draw(const DrawRectangle& rectangle, const FixedState& state, Buffers& buffers);

  // Visits every pixel of the area, row by row. Of neighbours that are known to be alike, it visits only the first.
  using Visit = FunctionRef<void(int x, int y, const Pixel&)>;
  void read(const Rectangle& area, Visit visit);

  // Of an area that has been read since the window last changed, and that holds this one.
  std::optional<PixelRange> known_range(const Rectangle& area) const;

 private:
  struct Layer {
    Primitive primitive;
    Buffers buffers = {};  // As they were at the draw.

    // What has been shaded: the start of some rows, and one fragment for all the rest.
    std::vector<std::vector<std::optional<Pixel>>> rows = {};
    std::optional<Fragment> rest = {};
  };

  void add_triangle(const std::array<const Vertex*, 3>& corners, uint32_t index, Buffers& buffers);
  void shade_in_order(Layer& layer, Buffers& buffers);

  void read_rows(const Rectangle& area, Visit visit);

  // Adds what shows through to `gaps`.
  void read(Layer& layer, int y, Span wanted, Visit visit, std::vector<Span>& gaps);

  WindowSize size_;
  Ledger& ledger_;
  FragmentStage fragments_;
  VertexStage vertices_;
  Pixel background_;
  std::vector<Layer> layers_;
  std::vector<PixelRange> known_;  // The latest few, with the newest first.
};

}  // namespace shakedown::piglit
