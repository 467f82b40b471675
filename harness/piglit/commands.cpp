#include "harness/piglit/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/piglit/limits.h"
#include "harness/piglit/type_names.h"
#include "harness/piglit/words.h"

namespace shakedown::piglit {
namespace {

constexpr auto kComparisons = std::to_array<Comparison>({
    {"==", [](std::partial_ordering order) { return std::is_eq(order); }},
    {"!=", [](std::partial_ordering order) { return std::is_neq(order); }},
    {"<", [](std::partial_ordering order) { return std::is_lt(order); }},
    {"<=", [](std::partial_ordering order) { return std::is_lteq(order); }},
    {">", [](std::partial_ordering order) { return std::is_gt(order); }},
    {">=", [](std::partial_ordering order) { return std::is_gteq(order); }},
});

// In the order of ProbeUniform::Property.
constexpr auto kUniformProperties =
    std::to_array<std::string_view>({"GL_UNIFORM_TYPE", "GL_UNIFORM_SIZE", "GL_UNIFORM_OFFSET",
                                     "GL_UNIFORM_ARRAY_STRIDE", "GL_UNIFORM_MATRIX_STRIDE", "GL_UNIFORM_IS_ROW_MAJOR"});

class TestParser {
 public:
  explicit TestParser(WindowSize window) : window_(window) {}

  void parse(const Line& line) {
    // A phrase comes before any shorter one that it starts with.
    static constexpr auto kForms = std::to_array<std::pair<std::string_view, void (TestParser::*)()>>({
        {"uniform", &TestParser::uniform},
        {"active uniform", &TestParser::active_uniform},
        {"atomic counter buffer", &TestParser::atomic_counter_buffer},
        {"atomic counters", &TestParser::atomic_counters},
        {"clear color", &TestParser::clear_colour},
        {"clear", &TestParser::clear},
        {"clip plane", &TestParser::clip_plane},
        {"color", &TestParser::colour},
        {"compute", &TestParser::compute},
        {"disable", &TestParser::enable<false>},
        {"draw rect", &TestParser::draw_rectangle},
        {"enable", &TestParser::enable<true>},
        {"link error", &TestParser::link<false>},
        {"link success", &TestParser::link<true>},
        {"memory barrier", &TestParser::memory_barrier},
        {"ortho", &TestParser::ortho},
        {"probe all", &TestParser::probe_all},
        {"probe atomic counter", &TestParser::probe_counter},
        {"probe rect", &TestParser::probe_rectangle<false>},
        {"probe ssbo", &TestParser::probe_storage},
        {"probe", &TestParser::probe_pixel<false>},
        {"relative probe rect", &TestParser::probe_rectangle<true>},
        {"relative probe", &TestParser::probe_pixel<true>},
        {"ssbo", &TestParser::storage_buffer},
        {"tolerance", &TestParser::tolerance},
        {"ubo array index", &TestParser::block_element},
    });
    words_ = WordReader(line);
    if (words_.at_end()) return;
    for (const auto& [phrase, read] : kForms) {
      if (words_.accept(phrase)) return (this->*read)();
    }
    unknown_command();
  }

  Test finish() { return std::move(test_); }

 private:
  // Its name is the words that come before its first number.
  [[noreturn]] void unknown_command() const {
    WordReader words(words_.line());
    std::string name(words.word("a command"));
    while (!words.at_end() && !words.at_number()) name += fmt::format(" {}", words.word("a word"));
    lacking(words_.line(), fmt::format("the command `{}`", name));
  }

  // Where a number is due, a word makes it another command, as in `draw rect tex`.
  void numbers_follow() {
    if (!words_.at_end() && !words_.at_number()) unknown_command();
  }

  void add(Command::Action action) {
    if (test_.commands.size() == kMaxCommands)
      lacking(words_.line(), fmt::format("a script of over {} commands", kMaxCommands));
    test_.commands.push_back({words_.line(), std::move(action)});
  }

  Vec4 floats(unsigned count = 4) {
    Vec4 values = {};
    for (unsigned index = 0; index < count; ++index) values[index] = static_cast<float>(words_.real());
    return values;
  }

  const Type& type() {
    const Type* type = find_glsl_type(words_.word("a type"));
    if (type == nullptr) unknown_command();
    return *type;
  }

  // As in piglit, scalars that are missing after the first are zero.
  std::vector<uint64_t> value(const Type& type) {
    std::vector<uint64_t> bits = {words_.scalar(type.scalar())};
    while (bits.size() < type.scalar_count) bits.push_back(words_.at_end() ? 0 : words_.scalar(type.scalar()));
    return bits;
  }

  // State.

  template <bool Succeeds>
  void link() {
    if (test_.says_link && test_.link_error.has_value() == Succeeds) {
      malformed(words_.line(), "the script expects both `link success` and `link error`");
    }
    test_.says_link = true;
    if (!Succeeds) test_.link_error = words_.line();
  }

  void clear_colour() { clear_colour_ = floats(); }
  void colour() { add(SetColour{floats()}); }
  void tolerance() { tolerance_ = floats(); }
  void block_element() { block_element_ = words_.count("an index"); }

  // Each command ends before the next begins, so there is nothing to wait for.
  void memory_barrier() { words_.word("a barrier's name"); }

  void ortho() {
    const Vec4 box = words_.at_number() ? floats() : Vec4{0, scale(0), 0, scale(1)};
    add(SetProjection{box[0], box[1], box[2], box[3]});
  }

  void clip_plane() { add(SetClipPlane{words_.count("a plane", kClipPlanes - 1), floats()}); }

  template <bool IsEnabled>
  void enable() {
    for (unsigned plane = 0; plane < kClipPlanes; ++plane) {
      if (words_.accept(fmt::format("GL_CLIP_PLANE{}", plane)) ||
          words_.accept(fmt::format("GL_CLIP_DISTANCE{}", plane))) {
        return add(EnableClipPlane{plane, IsEnabled});
      }
    }
    unknown_command();
  }

  void uniform() {
    const Type& given = type();
    add(SetUniform{words_.word("a name"), &given, value(given), block_element_});
  }

  // Buffers.

  BindingPoint point(BindingPoint::Target target) { return {target, words_.count("a binding", kMaxBindingPoints - 1)}; }

  void bind(BindingPoint point, uint64_t size) {
    if (size > kMaxBufferBytes) lacking(words_.line(), fmt::format("a buffer of over {} bytes", kMaxBufferBytes));
    add(BindBuffer{point, size});
  }

  void bind_counters(BindingPoint point) { bind(point, uint64_t{words_.count("a count")} * 4); }
  void atomic_counters() { bind_counters({BindingPoint::Target::kAtomicCounters, 0}); }
  void atomic_counter_buffer() { bind_counters(point(BindingPoint::Target::kAtomicCounters)); }

  void storage_buffer() {
    const BindingPoint where = point(BindingPoint::Target::kStorage);
    if (!words_.accept("subdata")) return bind(where, words_.count("a size"));
    const Type& given = type();
    add(WriteBuffer{where, words_.count("an offset"), &given, value(given)});
  }

  // Work.

  void clear() {
    if (words_.accept("depth") || words_.accept("stencil")) unknown_command();
    add(Clear{clear_colour_});
  }

  void draw_rectangle() {
    const bool is_in_pixels = words_.accept("ortho");
    numbers_follow();
    Vec4 box = floats();
    for (unsigned index = 0; is_in_pixels && index < box.size(); ++index) {
      box[index] = static_cast<float>(2.0 * (box[index] / scale(index)) - (index < 2 ? 1 : 0));
    }
    add(DrawRectangle{box[0], box[1], box[2], box[3]});
  }

  void compute() {
    numbers_follow();
    constexpr uint32_t kMostGroups = 65535;
    Dispatch dispatch = {};
    for (uint32_t& groups : dispatch.groups) groups = words_.count("a number of work groups", kMostGroups);
    if (uint64_t{dispatch.groups[0]} * dispatch.groups[1] * dispatch.groups[2] > kMaxWorkGroups) {
      lacking(words_.line(), fmt::format("a dispatch of over {} work groups", kMaxWorkGroups));
    }
    add(dispatch);
  }

  // Probes.

  // For x, y, width and height.
  float scale(unsigned index) const { return static_cast<float>(index % 2 == 0 ? window_.width : window_.height); }

  int pixels(unsigned index, bool is_relative) {
    const float number = static_cast<float>(words_.real()) * (is_relative ? scale(index) : 1);
    if (!(std::abs(number) <= 1 << 24)) malformed(words_.line(), "the probe is outside the window");
    return static_cast<int>(number);
  }

  unsigned channels() {
    if (words_.accept("rgba")) return 4;
    if (words_.accept("rgb")) return 3;
    if (words_.at_end() || words_.at_number()) words_.expected("`rgb` or `rgba`");
    unknown_command();
  }

  // Only what is inside the window can be read.
  void probe(Rectangle area, unsigned channels, bool compares_bytes) {
    const int x = std::max(area.x, 0);
    const int y = std::max(area.y, 0);
    area = {x, y, std::min(area.x + area.width, window_.width) - x, std::min(area.y + area.height, window_.height) - y};
    if (area.width < 0 || area.height < 0 || x >= window_.width || y >= window_.height) {
      malformed(words_.line(), "the probe is outside the window");
    }
    add(ProbePixels{area, channels, floats(channels), tolerance_, compares_bytes});
  }

  void probe_all() { probe({0, 0, window_.width, window_.height}, channels(), true); }

  template <bool IsRelative>
  void probe_pixel() {
    const unsigned count = channels();
    Rectangle area = {pixels(0, IsRelative), pixels(1, IsRelative)};
    if (IsRelative) area = {std::clamp(area.x, 0, window_.width - 1), std::clamp(area.y, 0, window_.height - 1)};
    probe(area, count, false);
  }

  template <bool IsRelative>
  void probe_rectangle() {
    const unsigned count = channels();
    probe({pixels(0, IsRelative), pixels(1, IsRelative), pixels(2, IsRelative), pixels(3, IsRelative)}, count, true);
  }

  const Comparison* comparison() {
    for (const Comparison& comparison : kComparisons) {
      if (words_.accept(comparison.sign)) return &comparison;
    }
    if (words_.accept("~=")) lacking(words_.line(), "the comparison `~=`");
    words_.expected("a comparison such as `==`");
  }

  void probe_counter() {
    BindingPoint where = {BindingPoint::Target::kAtomicCounters, 0};
    if (words_.accept("buffer")) where = point(where.target);
    const uint64_t offset = uint64_t{words_.count("a counter")} * 4;
    add(ProbeBuffer{where, offset, &uint_type(), comparison(), words_.scalar(uint_type())});
  }

  void probe_storage() {
    const Type& given = words_.accept("int64")    ? *find_glsl_type("int64_t")
                        : words_.accept("uint64") ? *find_glsl_type("uint64_t")
                                                  : type();
    if (!given.is_scalar()) unknown_command();
    const BindingPoint where = point(BindingPoint::Target::kStorage);
    add(ProbeBuffer{where, words_.count("an offset"), &given, comparison(), words_.scalar(given)});
  }

  void active_uniform() {
    const std::string_view name = words_.word("a name");
    const std::string_view property = words_.word("a property");
    const auto* found = std::ranges::find(kUniformProperties, property);
    if (found == kUniformProperties.end()) lacking(words_.line(), fmt::format("the property `{}`", property));
    add(ProbeUniform{name, static_cast<ProbeUniform::Property>(found - kUniformProperties.begin()),
                     words_.at_number() ? std::to_string(static_cast<int64_t>(words_.integer()))
                                        : std::string(words_.word("a value"))});
  }

  WindowSize window_;
  WordReader words_{Line{}};
  Test test_;
  Vec4 clear_colour_ = {};
  Vec4 tolerance_ = {0.01F, 0.01F, 0.01F, 0.01F};
  uint32_t block_element_ = 0;
};

}  // namespace

Test parse_test(const std::vector<LineReader>& sections, WindowSize window) {
  TestParser parser(window);
  for (LineReader lines : sections) {
    while (const std::optional<Line> line = lines.next()) parser.parse(*line);
  }
  return parser.finish();
}

}  // namespace shakedown::piglit
