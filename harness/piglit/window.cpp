#include "harness/piglit/window.h"

#include <algorithm>
#include <span>
#include <utility>

namespace shakedown::piglit {
namespace {

void add_gap(std::vector<Span>& gaps, Span gap) {
  if (gap.empty()) return;
  if (gaps.empty() || gaps.back().end != gap.begin) return gaps.push_back(gap);
  gaps.back().end = gap.end;
}

bool encloses(const Rectangle& outer, const Rectangle& inner) {
  return outer.x <= inner.x && inner.x + inner.width <= outer.x + outer.width && outer.y <= inner.y &&
         inner.y + inner.height <= outer.y + outer.height;
}

}  // namespace

void PixelRange::cover(const Pixel& pixel) {
  for (size_t channel = 0; channel < pixel.channels.size(); ++channel) {
    least.channels[channel] = std::min(least.channels[channel], pixel.channels[channel]);
    greatest.channels[channel] = std::max(greatest.channels[channel], pixel.channels[channel]);
  }
  undefined |= pixel.undefined;
}

Window::Window(const StageCode& vertex, const StageCode& fragment, WindowSize size, Ledger& ledger)
    : size_(size),
      ledger_(ledger),
      fragments_(*vertex.interface, fragment, size, ledger),
      vertices_(vertex, fragments_.sources(), ledger) {}

void Window::clear(const Vec4& colour) {
  layers_.clear();
  known_.clear();
  background_ = Pixel::of(colour);
}

void Window::draw(const DrawRectangle& rectangle, const FixedState& state, Buffers& buffers) {
  known_.clear();
  std::array<Vertex, 4> strip;
  for (uint32_t index = 0; index < strip.size(); ++index) {
    const Vec4 corner = {rectangle.x + (index % 2 == 0 ? 0 : rectangle.width),
                         rectangle.y + (index < 2 ? 0 : rectangle.height), 0, 1};
    strip[index] = vertices_.shade(index, corner, state, buffers);
  }
  const auto& [first, second, third, fourth] = strip;
  add_triangle({&first, &second, &third}, 0, buffers);
  add_triangle({&third, &second, &fourth}, 1, buffers);
}

void Window::add_triangle(const std::array<const Vertex*, 3>& corners, uint32_t index, Buffers& buffers) {
  const auto& [a, b, c] = corners;
  for (size_t plane = 0; plane < a->cull_distances.size(); ++plane) {
    if (std::ranges::all_of(corners, [&](const Vertex* corner) { return corner->cull_distances[plane] < 0; })) return;
  }
  Triangle triangle({a->position, b->position, c->position}, size_);
  for (size_t plane = 0; plane < a->clip_distances.size(); ++plane) {
    triangle.clip({a->clip_distances[plane], b->clip_distances[plane], c->clip_distances[plane]});
  }
  ledger_.spend_memory(sizeof(Layer) + corners.size() * std::span(a->varyings).size_bytes());
  layers_.push_back({{std::move(triangle), {a->varyings, b->varyings, c->varyings}, index}});
  if (fragments_.has_side_effects()) return shade_in_order(layers_.back(), buffers);
  ledger_.spend_memory(buffers.total_size());
  layers_.back().buffers = buffers;
}

void Window::shade_in_order(Layer& layer, Buffers& buffers) {
  for (int y = 0; y < size_.height && !layer.rest; ++y) {
    ledger_.spend(1);
    const Span covered = layer.primitive.triangle.row(y);
    std::vector<std::optional<Pixel>>& row = layer.rows.emplace_back();
    for (int x = covered.begin; x < covered.end && !layer.rest; ++x) {
      const Fragment fragment = fragments_.shade(layer.primitive, x, y, buffers);
      row.push_back(fragment.pixel);
      if (fragment.stands_for_all) layer.rest = fragment;
    }
  }
}

void Window::read(Layer& layer, int y, Span wanted, Visit visit, std::vector<Span>& gaps) {
  ledger_.spend(1);
  const Span covered = layer.primitive.triangle.row(y);
  const Span both = {std::max(wanted.begin, covered.begin), std::min(wanted.end, covered.end)};
  if (both.empty()) return add_gap(gaps, wanted);

  const auto show = [&](Span span, const std::optional<Pixel>& pixel) {
    return pixel ? visit(span.begin, y, *pixel) : add_gap(gaps, span);
  };
  add_gap(gaps, {wanted.begin, both.begin});
  for (int x = both.begin; x < both.end; ++x) {
    if (std::cmp_less(y, layer.rows.size()) && std::cmp_less(x - covered.begin, layer.rows[y].size())) {
      ledger_.spend(1);
      show({x, x + 1}, layer.rows[y][x - covered.begin]);
    } else if (layer.rest) {
      show({x, both.end}, layer.rest->pixel);
      break;
    } else {
      const Fragment fragment = fragments_.shade(layer.primitive, x, y, layer.buffers);
      if (fragment.stands_for_all) layer.rest = fragment;
      show({x, x + 1}, fragment.pixel);
    }
  }
  add_gap(gaps, {both.end, wanted.end});
}

void Window::read(const Rectangle& area, Visit visit) {
  constexpr size_t kMostKnown = 64;
  PixelRange range = {area};
  read_rows(area, [&](int x, int y, const Pixel& pixel) {
    range.cover(pixel);
    visit(x, y, pixel);
  });
  if (known_.size() == kMostKnown) known_.pop_back();
  known_.insert(known_.begin(), range);
}

std::optional<PixelRange> Window::known_range(const Rectangle& area) const {
  const auto found = std::ranges::find_if(known_, [&](const PixelRange& range) { return encloses(range.area, area); });
  return found != known_.end() ? std::optional(*found) : std::nullopt;
}

void Window::read_rows(const Rectangle& area, Visit visit) {
  std::vector<Span> wanted;
  std::vector<Span> gaps;
  for (int y = area.y; y < area.y + area.height; ++y) {
    ledger_.spend(1);
    wanted.clear();
    add_gap(wanted, {area.x, area.x + area.width});
    for (auto layer = layers_.rbegin(); layer != layers_.rend() && !wanted.empty(); ++layer) {
      gaps.clear();
      for (const Span span : wanted) read(*layer, y, span, visit, gaps);
      wanted.swap(gaps);
    }
    for (const Span span : wanted) visit(span.begin, y, background_);
  }
}

}  // namespace shakedown::piglit
