// Even choices inside a RapidCheck property, whatever its size.

#pragma once

#include <rapidcheck.h>

#include <cstddef>

namespace shakedown::ralloc_test {

inline size_t draw_below(size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, limit));
}

}  // namespace shakedown::ralloc_test
