// The hierarchical allocator: owners, arrays, lists, field lists, cloning and sweeping.

#pragma once

#include "core/alloc/allocator.h"
#include "core/alloc/array.h"
#include "core/alloc/list.h"
#include "core/alloc/parts.h"
