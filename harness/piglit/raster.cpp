#include "harness/piglit/raster.h"

#include <algorithm>
#include <cmath>

namespace shakedown::piglit {
namespace {

// A window coordinate times w. Like a GPU, it snaps to a grid, so that edges that should meet do.
double on_window(double coordinate, double w, int pixels) {
  constexpr double kSubpixels = 256;
  const double scaled = (coordinate + w) * pixels / 2;
  return w > 0 ? std::nearbyint(scaled / w * kSubpixels) / kSubpixels * w : scaled;
}

}  // namespace

Triangle::Triangle(const std::array<Vec4, 3>& corners, WindowSize window) : width_(window.width) {
  PerCorner x = {};
  PerCorner y = {};
  for (size_t corner = 0; corner < 3; ++corner) {
    z_[corner] = corners[corner][2];
    w_[corner] = corners[corner][3];
    x[corner] = on_window(corners[corner][0], w_[corner], window.width);
    y[corner] = on_window(corners[corner][1], w_[corner], window.height);
  }
  for (size_t corner = 0; corner < 3; ++corner) {
    const size_t a = (corner + 1) % 3;
    const size_t b = (corner + 2) % 3;
    weights_[corner] = {y[a] * w_[b] - y[b] * w_[a], w_[a] * x[b] - w_[b] * x[a], x[a] * y[b] - x[b] * y[a]};
    determinant_ += weights_[corner].constant * w_[corner];
  }
  if (determinant_ < 0) {
    for (Linear& weight : weights_) weight = {-weight.x, -weight.y, -weight.constant};
  }
  half_planes_.assign(weights_.begin(), weights_.end());
  clip({w_[0] + z_[0], w_[1] + z_[1], w_[2] + z_[2]});
  clip({w_[0] - z_[0], w_[1] - z_[1], w_[2] - z_[2]});
}

void Triangle::clip(const PerCorner& distances) {
  if (std::ranges::all_of(distances, [](double distance) { return distance >= 0; })) return;
  Linear& plane = half_planes_.emplace_back();
  for (size_t corner = 0; corner < 3; ++corner) {
    plane.x += weights_[corner].x * distances[corner];
    plane.y += weights_[corner].y * distances[corner];
    plane.constant += weights_[corner].constant * distances[corner];
  }
}

Span Triangle::row(int y) const {
  if (!std::isnormal(determinant_)) return {};
  Span span = {0, width_};
  for (const Linear& plane : half_planes_) {
    const double at_left = plane.y * (y + 0.5) + plane.constant;
    if (!std::isfinite(at_left) || !std::isfinite(plane.x)) return {};
    if (plane.x == 0) {
      if (at_left < 0 || (at_left == 0 && plane.y < 0)) return {};
      continue;
    }
    const auto crossing = static_cast<int>(std::clamp<double>(std::ceil(-at_left / plane.x - 0.5), 0, width_));
    span =
        plane.x > 0 ? Span{std::max(span.begin, crossing), span.end} : Span{span.begin, std::min(span.end, crossing)};
  }
  return span;
}

Sample Triangle::sample(int x, int y) const {
  Sample sample = {.x = x, .y = y, .depth = 0.5, .inverse_w = 0};
  PerCorner over_w = {};
  for (size_t corner = 0; corner < 3; ++corner) {
    const Linear& weight = weights_[corner];
    over_w[corner] = (weight.x * (x + 0.5) + weight.y * (y + 0.5) + weight.constant) / std::abs(determinant_);
    sample.inverse_w += over_w[corner];
    sample.depth += over_w[corner] * z_[corner] / 2;
    sample.screen_weights[corner] = over_w[corner] * w_[corner];
  }
  for (size_t corner = 0; corner < 3; ++corner) sample.perspective_weights[corner] = over_w[corner] / sample.inverse_w;
  return sample;
}

}  // namespace shakedown::piglit
