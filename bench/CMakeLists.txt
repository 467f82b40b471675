add_executable(shakedown-baseline EXCLUDE_FROM_ALL baseline.cpp)
target_link_libraries(shakedown-baseline PRIVATE shakedown_harness)
target_link_options(shakedown-baseline PRIVATE -fsanitize=fuzzer)
set_target_properties(shakedown-baseline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD OFF)
