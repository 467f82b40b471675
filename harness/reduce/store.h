// Where a reduced case is written: into its finding's folder, and for good among the regression cases.

#pragma once

#include <expected>
#include <optional>
#include <string>

#include "harness/replay/case.h"

namespace shakedown::reduce {

// Fails if a later release has reduced the folder's case, as what it left cannot be read here and must not be lost.
Done check_reduced_format(const std::string& folder);

// Writes FOLDER/reduced.EXT, FOLDER/reduced.json, and for a module FOLDER/reduced.spvasm, in place of any earlier
// reduced case. Gives the shader's path.
std::expected<std::string, std::string> save_reduced(const std::string& folder, const replay::Case& reduced);

void remove_reduced(const std::string& folder);

// What an earlier run saved there, if it is whole.
std::optional<replay::Case> load_reduced(const std::string& folder);

// Adds a finding's folder to `regressions`, named for the signature, and gives its path. It replaces no other case.
std::expected<std::string, std::string> keep_case(const std::string& regressions, const replay::Case& reduced);

// The corpus/regressions of the checkout that we are working in, or else of the one that this program was built in.
std::optional<std::string> find_regressions_folder();

}  // namespace shakedown::reduce
