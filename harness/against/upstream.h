// What a maintainer of an outside target needs, with no shakedown.

#pragma once

#include <string>
#include <string_view>

#include "harness/replay/case.h"

namespace shakedown::against {

// Runs the case once more, and writes FOLDER/upstream/: report.md, show.sh, and the files that those name.
Done write_upstream_files(const std::string& folder, const replay::Case& reduced);

// In Markdown, the rules of the specifications that the finding breaks.
std::string broken_rules(const Finding& finding, bool is_about_glsl);

}  // namespace shakedown::against
