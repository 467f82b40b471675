// Joins the folders of campaigns. The result does not depend on their order, on how they were grouped, or on how often
// each comes, because every part is a union: where two folders have the same name, a fixed order picks one. Only
// an `unreduced` finding is left out, once the folders have reduced all its cases; in two steps it may outlast that.

#pragma once

#include <span>
#include <string>

#include "harness/whole_file.h"

namespace shakedown::campaign {

// That `folder` has been written by `fuzz`, `check --out` or `merge`.
Done check_is_campaign(const std::string& folder);

// What `out` holds already is merged too. The folders are only read.
Done merge(std::span<const std::string> folders, const std::string& out);

}  // namespace shakedown::campaign
