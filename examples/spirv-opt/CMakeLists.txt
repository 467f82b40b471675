cmake_minimum_required(VERSION 3.25)
project(fuzz_optimizer LANGUAGES CXX)

find_package(shakedown REQUIRED)

# The fuzzer is steered by the code that is compiled with coverage, which a system's library is not. Name a checkout of
# SPIRV-Tools to have the optimiser itself steer it.
set(SPIRV_TOOLS_SOURCE "" CACHE PATH "A checkout of SPIRV-Tools, in place of the system's")
if(SPIRV_TOOLS_SOURCE)
  add_compile_options($<TARGET_PROPERTY:shakedown::shakedown,INTERFACE_COMPILE_OPTIONS>)
  set(SPIRV_SKIP_EXECUTABLES ON CACHE BOOL "")
  set(SPIRV_WERROR OFF CACHE BOOL "")
  add_subdirectory(${SPIRV_TOOLS_SOURCE} spirv-tools EXCLUDE_FROM_ALL)
else()
  find_package(SPIRV-Tools REQUIRED)
  find_package(SPIRV-Tools-opt REQUIRED)
endif()

add_executable(fuzz-optimizer main.cpp)
target_link_libraries(fuzz-optimizer PRIVATE shakedown::shakedown SPIRV-Tools-opt)
target_compile_options(fuzz-optimizer PRIVATE -fno-sanitize=vptr) # SPIRV-Tools may have no RTTI.
