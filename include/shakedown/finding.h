// What an oracle says when it fails.

#pragma once

#include <string>
#include <string_view>

namespace shakedown {

struct Finding {
  std::string oracle;     // One of `shakedown list oracles`.
  std::string rule;       // As in "wrong-owner".
  std::string subject;    // What tells this bug from another under the rule: an operation, or an allocating function.
  std::string detail;     // What happened, where, and why it matters. Lines with no indent, and no last newline.
  std::string pass = {};  // The pass, or other step, after which it failed. The checked pipeline fills it in.

  // Names the bug, and its folder: as in "ownership-wrong-owner-lower_vars_to_ssa-5e1c". It depends on no address and
  // no line number.
  std::string signature() const;

  // The whole report, with `file` as the shader's name.
  std::string report(std::string_view file) const;
};

}  // namespace shakedown
