if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
  set(shakedown_FOUND FALSE)
  set(shakedown_NOT_FOUND_MESSAGE "It needs clang 19 or later. Configure an empty build folder with CXX=clang++-19.")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(SPIRV-Headers)
include(${CMAKE_CURRENT_LIST_DIR}/shakedown-targets.cmake)
