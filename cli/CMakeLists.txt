file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shakedown ${sources})
shakedown_compile_by_folder(shakedown)
add_dependencies(shakedown ${fuzz_programs})
target_link_libraries(shakedown PRIVATE shakedown_fuzzers CLI11::CLI11)
set_target_properties(shakedown PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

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
endif()
