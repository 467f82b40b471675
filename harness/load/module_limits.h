// The limits that a module must keep before the validator sees it, which has no defence against their like. The reader
// has most of them too, but only for what an entry point uses.

#pragma once

#include <cstdint>
#include <span>

#include "core/support/rejection.h"

namespace shakedown::loading {

// The module has passed check_framing(), and may be invalid in any other way.
Expected<void> check_limits(std::span<const uint32_t> words);

}  // namespace shakedown::loading
