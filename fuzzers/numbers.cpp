#include "fuzzers/numbers.h"

#include <cmath>

#include "core/types/float_bits.h"
#include "oracles/edge_values.h"

namespace shakedown::fuzz {
namespace {

uint64_t draw_integer(Random& random, Numeric type) {
  const uint64_t power = uint64_t{1} << random.below(type.bits);
  switch (random.below(8)) {
    case 0:
    case 1: return random.between(-1, 2);
    case 2:
    case 3: return random.between(-16, 16);
    case 4: return random.one_of({power, power, power - 1, -power});
    case 5: return random.bits();
    default: return random.pick(edge_values(type.element()));
  }
}

uint64_t draw_small_float(Random& random, Numeric type) {
  const double value = random.percent(40) ? random.one_of({0.0, 1.0, -1.0, 2.0, 0.5}) : random.between(-32, 32) / 4.0;
  return float_to_bits(value, type.bits);
}

uint64_t draw_float(Random& random, Numeric type) {
  if (random.percent(70)) return draw_small_float(random, type);
  const uint64_t edge = random.pick(edge_values(type.element()));
  if (random.percent(50) && std::isfinite(float_from_bits(edge, type.bits))) return edge;
  return float_to_bits(random.between(-1000, 1000) / 100.0, type.bits);
}

uint64_t draw_scalar(Random& random, Numeric type, Domain domain) {
  if (type.is_bool()) return random.below(2);
  if (type.is_float()) return domain == Domain::kSmallFloat ? draw_small_float(random, type) : draw_float(random, type);
  const uint64_t all_ones = bit_mask(type.bits);
  while (true) {
    const uint64_t value = draw_integer(random, type) & all_ones;
    if (domain == Domain::kAny || (value != 0 && (value != all_ones || domain != Domain::kSignedDivisor))) return value;
  }
}

// Rules match a vector only if all its components do, so half of the vectors repeat one value.
template <class Draw>
Components draw_components(Random& random, const Draw& draw) {
  if (random.percent(50)) return splat(draw());
  return {draw(), draw(), draw(), draw()};
}

}  // namespace

Components draw_constant(Random& random, Numeric type, Domain domain) {
  return draw_components(random, [&] { return draw_scalar(random, type, domain); });
}

Components draw_below(Random& random, unsigned limit) {
  return draw_components(random, [&]() -> uint64_t {
    return random.percent(50) ? random.below(limit) : random.one_of({0U, 1 % limit, limit / 2, limit - 1});
  });
}

}  // namespace shakedown::fuzz
