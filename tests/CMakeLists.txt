find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_library(MPFR_LIBRARY mpfr REQUIRED)

# Test code spends its time in the libraries, and GoogleTest's templates are slow to optimise.
add_compile_options(-O0)

shakedown_library(shakedown_test_support support)
target_link_libraries(shakedown_test_support PUBLIC shakedown_harness GTest::gmock GTest::gtest_main rapidcheck)
set_target_properties(shakedown_test_support PROPERTIES EXCLUDE_FROM_ALL ON)

add_custom_target(tests)

# One program for the tests of a folder.
function(shakedown_tests folder)
  string(REPLACE "/" "_" name "${folder}_tests")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    return()
  endif()
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  shakedown_compile_by_folder(${name})
  target_link_libraries(${name} PRIVATE shakedown_test_support ${ARGN})
  target_compile_definitions(${name} PRIVATE SHAKEDOWN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 900)
endfunction()

shakedown_tests(core/alloc)
shakedown_tests(core/ssa)
shakedown_tests(core/spirv)
shakedown_tests(core/tree)
shakedown_tests(core/glsl/syntax)
shakedown_tests(core/glsl/built_ins)
shakedown_tests(core/glsl/semantics)
shakedown_tests(passes/ssa)
shakedown_tests(passes/tree)
shakedown_tests(oracles)
shakedown_tests(oracles/arithmetic ${MPFR_LIBRARY})
shakedown_tests(oracles/interpreter)
shakedown_tests(harness)
shakedown_tests(harness/lifetimes)
shakedown_tests(harness/load)
shakedown_tests(harness/piglit)
shakedown_tests(harness/reduce)
shakedown_tests(harness/replay)
shakedown_tests(faults)

shakedown_tests(cli)
target_compile_definitions(cli_tests PRIVATE SHAKEDOWN_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_executable(extended EXCLUDE_FROM_ALL library/extended.cpp)
target_link_libraries(extended PRIVATE shakedown_library)
set_target_properties(extended PROPERTIES UNITY_BUILD OFF)
add_dependencies(cli_tests shakedown extended)

shakedown_tests(fuzzers shakedown_fuzzers)

shakedown_tests(harness/campaign)
target_compile_definitions(harness_campaign_tests PRIVATE SHAKEDOWN_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(harness_campaign_tests shakedown)

shakedown_tests(harness/against)
target_compile_definitions(harness_against_tests PRIVATE SHAKEDOWN_BINARY_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(harness_against_tests shakedown)

# It needs no harness, which keeps the thread preset's build short.
add_executable(threads_tests EXCLUDE_FROM_ALL threads/threads_test.cpp)
target_link_libraries(threads_tests PRIVATE shakedown_passes GTest::gtest_main)
add_dependencies(tests threads_tests)
add_test(NAME threads_tests COMMAND threads_tests)

# The checked ralloc. Most of its tests build C programs, which need the sanitizers that the library has.
shakedown_tests(ralloc shakedown_ralloc)
add_dependencies(ralloc_tests shakedown_ralloc_static)
list(JOIN sanitizers " " c_flags)
target_compile_definitions(ralloc_tests PRIVATE SHAKEDOWN_BINARY_DIR="${PROJECT_BINARY_DIR}"
                           SHAKEDOWN_C_COMPILER="${CMAKE_CXX_COMPILER} --driver-mode=gcc -fuse-ld=lld ${c_flags}")
add_test(NAME ralloc_unchecked_tests COMMAND ralloc_tests --gtest_filter=Interface.*:AgainstAModel.*)
set_tests_properties(ralloc_unchecked_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1;SHAKEDOWN_OPTIONS=checks=0")

add_executable(ralloc_threads_tests EXCLUDE_FROM_ALL threads/ralloc/ralloc_threads_test.cpp)
target_link_libraries(ralloc_threads_tests PRIVATE shakedown_ralloc GTest::gtest_main)
add_dependencies(tests ralloc_threads_tests)
set_target_properties(threads_tests ralloc_threads_tests PROPERTIES UNITY_BUILD OFF) # So that each file has its command.
set(modes checked unchecked recorded)
set(options_of_modes quarantine_mb=1 checks=0 lifetimes=ralloc-threads.json)
foreach(mode options IN ZIP_LISTS modes options_of_modes)
  add_test(NAME ralloc_${mode}_threads_tests COMMAND ralloc_threads_tests)
  set_tests_properties(ralloc_${mode}_threads_tests PROPERTIES ENVIRONMENT SHAKEDOWN_OPTIONS=${options})
endforeach()
