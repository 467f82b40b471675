shakedown_library(shakedown_cli ${CMAKE_CURRENT_SOURCE_DIR} WITHOUT cli/main|cli/vulkan)
target_link_libraries(shakedown_cli PUBLIC shakedown_fuzzers PRIVATE CLI11::CLI11)

# An archive from `git archive` has its commit in place of the placeholder.
set(commit "$Format:%h$")
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  set(git git -c safe.directory=* -C ${PROJECT_SOURCE_DIR})
  execute_process(COMMAND ${git} describe --always --dirty --exclude=* OUTPUT_VARIABLE commit)
  execute_process(COMMAND ${git} rev-parse --path-format=absolute --git-path logs/HEAD OUTPUT_VARIABLE log
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS "${log}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${log})
  endif()
endif()
string(REGEX MATCH "^[0-9a-f]+(-dirty)?" commit "${commit}")
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT commit.cpp CONTENT [[
#include "cli/commit.h"
const char* const shakedown::cli::kCommit = "commit @commit@";
]] @ONLY)
target_sources(shakedown_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir OUTPUT_VARIABLE clang_folder
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(LIBFUZZER NAMES clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} clang_rt.fuzzer_no_main
             HINTS ${clang_folder}/lib/linux ${clang_folder}/lib/${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu
                   ${clang_folder}/lib/${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu REQUIRED)

add_executable(shakedown main/shakedown.cpp main/main.cpp ${PROJECT_SOURCE_DIR}/fuzzers/entry/entry.cpp)
shakedown_compile_by_folder(shakedown)
target_link_libraries(shakedown PRIVATE shakedown_cli ${LIBFUZZER})
set_target_properties(shakedown PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS shakedown)

# It runs once, and CLI11 is slow to optimise.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)

# `--against vulkan` runs this. It opens the loader at run time, so the build needs only the headers.
find_path(VULKAN_HEADERS vulkan/vulkan_core.h)
if(VULKAN_HEADERS)
  file(GLOB sources CONFIGURE_DEPENDS vulkan/*.cpp)
  add_executable(shakedown-vulkan ${sources})
  shakedown_compile_by_folder(shakedown-vulkan)
  target_include_directories(shakedown-vulkan PRIVATE ${PROJECT_SOURCE_DIR} ${VULKAN_HEADERS})
  target_link_libraries(shakedown-vulkan PRIVATE fmt::fmt SPIRV-Headers::SPIRV-Headers ${CMAKE_DL_LIBS})
  set_target_properties(shakedown-vulkan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(shakedown shakedown-vulkan)
  install(TARGETS shakedown-vulkan)
endif()
