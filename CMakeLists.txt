cmake_minimum_required(VERSION 3.25)
project(shakedown VERSION 0.1.0 DESCRIPTION "Tests and fuzzes shader-compiler passes" LANGUAGES CXX)

option(SHAKEDOWN_SANITIZE "Build with AddressSanitizer, LeakSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SHAKEDOWN_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(SHAKEDOWN_PROFILE "Count the lines of core/ and passes/ that run, for llvm-cov" OFF)
set(SHAKEDOWN_FUZZING_ENGINE "" CACHE STRING "Build only the fuzz targets, and link them with these flags")

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "shakedown needs clang 19 or later, for libFuzzer and std::expected. ci/build installs it.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # For a glslang or SPIRV-Tools that is not the system's.
include(GNUInstallDirs)

# glslang's package uses these three without looking for them.
find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
find_library(SPIRV_TOOLS_REDUCE SPIRV-Tools-reduce REQUIRED) # Debian's package file for it does not load.
find_package(SPIRV-Headers REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)

add_compile_options(-Wall -Wextra -Wshadow -Werror -ffp-contract=off -fno-omit-frame-pointer
                    "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=" -ffile-prefix-map=../../=)
if(SHAKEDOWN_SANITIZE)
  # Debian's glslang has no RTTI, which the vptr check needs.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_compile_options(${sanitizers})
  add_link_options(${sanitizers})
elseif(SHAKEDOWN_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# The code under test counts its edges for libFuzzer in every build, which is cheap, and saves compiling it twice.
# Threads share the counters with no lock, so the build that looks for races is the exception.
if(NOT SHAKEDOWN_SANITIZE_THREADS)
  set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()
if(SHAKEDOWN_PROFILE)
  list(APPEND coverage -fprofile-instr-generate -fcoverage-mapping "SHELL:-mllvm -runtime-counter-relocation"
       -Wno-unused-command-line-argument)
endif()

# Most of a file's compile time goes on the standard library, so a unity build compiles each folder as one unit.
function(shakedown_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP EXPORT_COMPILE_COMMANDS OFF)

  # An editor needs a command for each file. It gets them from this twin, which is built only on request.
  set(twin ${target}_by_file)
  add_library(${twin} OBJECT EXCLUDE_FROM_ALL ${sources})
  set_target_properties(${twin} PROPERTIES UNITY_BUILD OFF)
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set_target_properties(${twin} PROPERTIES ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()
  add_dependencies(by_file ${twin})
endfunction()
add_custom_target(by_file)

# A library of every source file under a folder, so that adding a file needs no edit here.
function(shakedown_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" WITHOUT "")
  list(TRANSFORM given_UNPARSED_ARGUMENTS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(given_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/(${given_WITHOUT})/[^/]*$")
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  # The same objects make the shared library. In the program, the linker takes the cost of that out again.
  target_compile_options(${name} PRIVATE -fPIC -fno-semantic-interposition -ftls-model=initial-exec)
  shakedown_compile_by_folder(${name})
endfunction()

shakedown_library(shakedown_base core/support core/alloc)
target_link_libraries(shakedown_base PUBLIC fmt::fmt Threads::Threads)

shakedown_library(shakedown_core core/types core/ssa core/spirv core/tree core/glsl)
# The optimiser brings SPIRV-Tools' main library, whose name depends on how that was built.
target_link_libraries(shakedown_core PUBLIC shakedown_base SPIRV-Headers::SPIRV-Headers PRIVATE SPIRV-Tools-opt)
target_compile_definitions(shakedown_core PUBLIC SPV_ENABLE_UTILITY_CODE) # For spv::HasResultAndType.
target_compile_options(shakedown_core PRIVATE ${coverage})
target_link_options(shakedown_core INTERFACE ${coverage})

shakedown_library(shakedown_passes passes)
target_link_libraries(shakedown_passes PUBLIC shakedown_core)
target_compile_options(shakedown_passes PRIVATE ${coverage})

shakedown_library(shakedown_oracles oracles)
target_link_libraries(shakedown_oracles PUBLIC shakedown_core)

# These two read whole granules, red zones included, and do so after every pass.
set_source_files_properties(core/alloc/snapshot.cpp oracles/ownership/walk.cpp PROPERTIES
                            COMPILE_OPTIONS "-fno-sanitize=all;-O2" SKIP_UNITY_BUILD_INCLUSION ON)

shakedown_library(shakedown_harness harness)
target_link_libraries(shakedown_harness
  PUBLIC shakedown_passes shakedown_oracles nlohmann_json::nlohmann_json
  PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-link ${SPIRV_TOOLS_REDUCE}
          SPIRV-Tools-opt)
target_compile_definitions(shakedown_harness PUBLIC SHAKEDOWN_VERSION="${PROJECT_VERSION}")

add_subdirectory(fuzzers)

# A fuzzing service brings its own engine, and wants nothing but the targets.
if(SHAKEDOWN_FUZZING_ENGINE)
  return()
endif()

add_subdirectory(cli)
add_subdirectory(bench)
add_subdirectory(ralloc)
include(cmake/library.cmake)
include(cmake/package.cmake)

enable_testing()
add_subdirectory(tests)
