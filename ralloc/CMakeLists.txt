# It comes with GCC, in a folder that clang searches for libraries but not for headers.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libgcc.a OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
find_library(BACKTRACE_LIBRARY libbacktrace.a HINTS ${gcc_folder} REQUIRED)
find_file(BACKTRACE_HEADER backtrace.h HINTS ${gcc_folder}/include REQUIRED)
configure_file(${BACKTRACE_HEADER} ${PROJECT_BINARY_DIR}/system/backtrace.h COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(shakedown_ralloc_objects OBJECT ${sources})
shakedown_compile_by_folder(shakedown_ralloc_objects)
set(borrowed core/alloc/slabs.cpp harness/lifetimes/record.cpp harness/lifetimes/write.cpp)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/)
target_sources(shakedown_ralloc_objects PRIVATE ${borrowed})
target_include_directories(shakedown_ralloc_objects PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(shakedown_ralloc_objects SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/system)
# A stack is read from the frame of the exported function, which a tail call would give up.
target_compile_options(shakedown_ralloc_objects PRIVATE -fPIC -fvisibility=hidden -fno-optimize-sibling-calls
                       -fno-exceptions)

set(exports gc_* linear_* ralloc_* reralloc_* rerzalloc_* rzalloc_* shakedown_*)
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")

add_library(shakedown_ralloc SHARED $<TARGET_OBJECTS:shakedown_ralloc_objects>)
target_include_directories(shakedown_ralloc INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(shakedown_ralloc PRIVATE ${BACKTRACE_LIBRARY})
target_link_options(shakedown_ralloc PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)

# The static twin is one object that shows only the C functions. It takes in its parts of libbacktrace and of the C++
# library, so that a C compiler can link it with no other flag. A sanitizer must see the calls of the C++ library.
if(NOT SHAKEDOWN_SANITIZE AND NOT SHAKEDOWN_SANITIZE_THREADS)
  find_library(STATIC_CXX_LIBRARY libstdc++.a HINTS ${gcc_folder} REQUIRED)
endif()
list(TRANSFORM exports PREPEND --keep-global-symbol= OUTPUT_VARIABLE keep_exports)
add_custom_command(
  OUTPUT ralloc.o
  COMMAND ld -r --force-group-allocation $<TARGET_OBJECTS:shakedown_ralloc_objects> ${BACKTRACE_LIBRARY}
          ${STATIC_CXX_LIBRARY} -o joined.o
  COMMAND objcopy --wildcard --weaken-symbol=_Z* joined.o # Only a weak or global symbol can be made local.
  COMMAND objcopy --wildcard ${keep_exports} joined.o ralloc.o
  DEPENDS shakedown_ralloc_objects $<TARGET_OBJECTS:shakedown_ralloc_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(shakedown_ralloc_static STATIC ralloc.o)
target_include_directories(shakedown_ralloc_static INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

set_target_properties(shakedown_ralloc shakedown_ralloc_static PROPERTIES
  OUTPUT_NAME shakedown-ralloc LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A package of its own, so that a C project needs nothing else of ours.
set_target_properties(shakedown_ralloc PROPERTIES EXPORT_NAME ralloc)
set_target_properties(shakedown_ralloc_static PROPERTIES EXPORT_NAME ralloc-static)
target_link_options(shakedown_ralloc INTERFACE "$<INSTALL_INTERFACE:${sanitizers}>")
target_link_options(shakedown_ralloc_static INTERFACE "$<INSTALL_INTERFACE:${sanitizers}>")
install(TARGETS shakedown_ralloc shakedown_ralloc_static EXPORT shakedown-ralloc
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
