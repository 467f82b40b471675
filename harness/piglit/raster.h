// Which pixels a triangle covers, and how its corners weigh at each.
//
// It works in homogeneous coordinates. A corner's weight over w is linear on the screen, and so is the distance to a
// clip plane over w. Edges and clip planes are then all half-planes, and no polygon is ever cut.

#pragma once

#include <array>
#include <vector>

#include "harness/piglit/commands.h"

namespace shakedown::piglit {

// The pixels of a row from `begin` up to `end`.
struct Span {
  int begin = 0;
  int end = 0;

  bool empty() const { return begin >= end; }
};

using PerCorner = std::array<double, 3>;

// The centre of a pixel in a triangle.
struct Sample {
  int x = 0;
  int y = 0;
  double depth = 0;
  double inverse_w = 1;
  PerCorner perspective_weights = {};
  PerCorner screen_weights = {};
};

class Triangle {
 public:
  // In clip coordinates.
  Triangle(const std::array<Vec4, 3>& corners, WindowSize window);

  // Keeps the part where the distance is not negative.
  void clip(const PerCorner& distances);

  bool is_front_facing() const { return determinant_ > 0; }

  // A centre on an edge belongs to the triangle to its right, or else to the one above it.
  Span row(int y) const;

  Sample sample(int x, int y) const;

 private:
  struct Linear {
    double x = 0;
    double y = 0;
    double constant = 0;
  };

  int width_;
  PerCorner z_ = {};
  PerCorner w_ = {};
  double determinant_ = 0;
  std::array<Linear, 3> weights_ = {};  // Each times the size of the determinant.
  std::vector<Linear> half_planes_;
};

}  // namespace shakedown::piglit
