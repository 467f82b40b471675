// The passes and targets that a program adds when it uses shakedown as a library.

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "harness/whole_file.h"
#include "shakedown/main.h"

namespace shakedown {

// Before anything else. The error names the extension that is wrong, and why.
Done extend(Extensions extensions);

std::span<const InProcessTarget> in_process_targets();
const InProcessTarget* find_in_process_target(std::string_view name);

// For the commands that we print: only a program that has the extensions can replay their findings.
const std::string& program_name();

}  // namespace shakedown
