file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(shakedown ${sources})
shakedown_compile_by_folder(shakedown)
add_dependencies(shakedown ${fuzz_programs})
target_link_libraries(shakedown PRIVATE shakedown_fuzzers CLI11::CLI11)
set_target_properties(shakedown PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# It runs once, and CLI11 is slow to optimise.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
