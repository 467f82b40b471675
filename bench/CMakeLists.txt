add_executable(shakedown-baseline EXCLUDE_FROM_ALL baseline.cpp)
target_link_libraries(shakedown-baseline PRIVATE shakedown_harness)
target_link_options(shakedown-baseline PRIVATE -fsanitize=fuzzer)
set_target_properties(shakedown-baseline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD OFF)

# For ci/bench, which installs what it needs.
find_package(benchmark QUIET)
find_library(TALLOC_LIBRARY talloc)
if(benchmark_FOUND AND TALLOC_LIBRARY AND VULKAN_HEADERS)
  file(GLOB sources CONFIGURE_DEPENDS speed/*.cpp)
  add_executable(shakedown-bench EXCLUDE_FROM_ALL ${sources} ${PROJECT_SOURCE_DIR}/cli/vulkan/device.cpp
                 ${PROJECT_SOURCE_DIR}/cli/vulkan/dispatch.cpp)
  shakedown_compile_by_folder(shakedown-bench)
  target_link_libraries(shakedown-bench PRIVATE shakedown_harness benchmark::benchmark ${TALLOC_LIBRARY} glslang::glslang
                        glslang::SPIRV SPIRV-Tools-opt ${CMAKE_DL_LIBS})
  set_target_properties(shakedown-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
