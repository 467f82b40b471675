// What the callers of SPIRV-Tools share.

#pragma once

#include <spirv-tools/libspirv.hpp>
#include <string>

namespace shakedown::loading {

// The newest Vulkan allows all that the older ones do. Rules that go by version follow the module's own.
inline constexpr spv_target_env kEnvironment = SPV_ENV_VULKAN_1_3;

inline constexpr uint32_t kNewestVersion = 0x00010600;
inline constexpr size_t kVersionWord = 1;

struct ToolError {
  spv_position_t position = {};  // A line and a column from 0, or the number of an instruction from 1.
  std::string message = {};
};

// Keeps the first error in `error`.
inline spvtools::MessageConsumer first_error_into(ToolError& error) {
  return [&error](spv_message_level_t level, const char*, const spv_position_t& position, const char* message) {
    if (level <= SPV_MSG_ERROR && error.message.empty()) error = {position, message};
  };
}

}  // namespace shakedown::loading
