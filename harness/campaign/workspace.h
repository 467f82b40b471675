// The places in a campaign's folder where its targets read and write.

#pragma once

#include <expected>
#include <string>
#include <utility>
#include <vector>

#include "core/support/function_ref.h"
#include "harness/campaign/corpus.h"
#include "harness/campaign/targets.h"

namespace shakedown::campaign {

class Workspace {
 public:
  Workspace(std::string out, std::vector<const TargetInfo*> targets)
      : out_(std::move(out)), targets_(std::move(targets)) {}

  const std::vector<const TargetInfo*>& targets() const { return targets_; }

  // Holds copies of the user's shaders, and libFuzzer's features, while the run lasts.
  std::string scratch() const { return out_ + "/scratch.partial"; }
  std::string corpus_of(const TargetInfo& target) const { return out_ + "/corpus/" + target.folder(); }
  std::string seeds_of(const TargetInfo& target) const { return scratch() + '/' + target.folder(); }

  // What a run that was killed had not finished writing.
  void remove_partial_files() const;

  Done make_folders() const;
  std::expected<Import, std::string> import_seeds(const std::vector<std::string>& folders,
                                                  FunctionRef<bool()> should_stop) const;
  Done check_corpus_is_writable() const;
  void remove_scratch() const;

 private:
  std::string out_;
  std::vector<const TargetInfo*> targets_;
};

}  // namespace shakedown::campaign
