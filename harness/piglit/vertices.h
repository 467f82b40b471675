// The vertex stage of a draw: from a corner of a rectangle to its position, its distances and its varyings.

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/piglit/fixed_function.h"
#include "harness/piglit/stage_runner.h"

namespace shakedown::piglit {

// The places of a variable's scalars, in order. There are none if it is null.
std::vector<interpreter::Place> places_of(const tree::Variable* variable);

// An output that the fragment shader reads.
struct VaryingSource {
  interpreter::Place place;
  bool is_clamped;  // To [0, 1], as colours are.
};

struct Vertex {
  Vec4 position = {};
  std::vector<float> clip_distances;  // For the planes that are enabled.
  std::vector<float> cull_distances;
  std::vector<interpreter::Scalar> varyings;
};

class VertexStage {
 public:
  VertexStage(const StageCode& stage, std::vector<VaryingSource> varyings, Ledger& ledger);

  Vertex shade(uint32_t index, const Vec4& corner, const FixedState& state, Buffers& buffers);

 private:
  // What an input is given. No vertex array feeds any but the corner.
  enum class Attribute : uint8_t { kCorner, kColour, kNormal, kIndex, kDefault };

  struct InputScalar {
    interpreter::Place place;
    Attribute attribute = Attribute::kDefault;
    unsigned component = 0;
  };

  void add_input(const tree::Variable& input, Attribute attribute);
  float output(const interpreter::Place& place, std::string_view what);
  Vec4 output(const std::vector<interpreter::Place>& places, std::string_view what);
  float clip_distance(unsigned plane, const FixedState& state);

  StageRunner runner_;
  Ledger& ledger_;
  interpreter::PlaceTable<InputScalar> inputs_;
  std::vector<VaryingSource> varyings_;
  std::vector<interpreter::Place> position_;
  std::vector<interpreter::Place> clip_vertex_;
  std::vector<interpreter::Place> clip_distances_;
  std::vector<interpreter::Place> cull_distances_;
};

}  // namespace shakedown::piglit
