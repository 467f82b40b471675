# shakedown as a library, for programs with passes and targets of their own.

# It hides its glslang and SPIRV-Tools, so that a user may link, and test, other versions of them.
set(parts shakedown_cli shakedown_fuzzers shakedown_harness shakedown_oracles shakedown_passes shakedown_core
          shakedown_base)
file(CONFIGURE OUTPUT library.map CONTENT "{ global: *9shakedown*; local: *; };\n")
add_library(shakedown_shared SHARED)
foreach(part IN LISTS parts)
  target_sources(shakedown_shared PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
target_link_libraries(shakedown_shared PRIVATE shakedown_cli)
target_link_options(shakedown_shared PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/library.map
                    LINKER:-Bsymbolic-functions)
set_target_properties(shakedown_shared PROPERTIES OUTPUT_NAME shakedown EXPORT_NAME shared LINKER_LANGUAGE CXX
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# What libFuzzer and the sanitizers look for in the program itself. It is one object, so that all of it is linked.
add_library(shakedown_library STATIC cli/main/main.cpp fuzzers/entry/entry.cpp harness/sanitizer_hooks.cpp)
target_include_directories(shakedown_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/include>")
target_compile_definitions(shakedown_library PRIVATE FMT_HEADER_ONLY)
target_include_directories(shakedown_library PRIVATE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(shakedown_library PUBLIC shakedown_shared ${LIBFUZZER} SPIRV-Headers::SPIRV-Headers)
target_compile_features(shakedown_library PUBLIC cxx_std_23)
set(library_flags ${sanitizers} ${coverage})
target_compile_options(shakedown_library INTERFACE ${library_flags} -fno-omit-frame-pointer)
target_link_options(shakedown_library INTERFACE ${library_flags})
set_target_properties(shakedown_library PROPERTIES OUTPUT_NAME shakedown-main EXPORT_NAME shakedown UNITY_BUILD ON
                      EXPORT_COMPILE_COMMANDS OFF)
install(TARGETS shakedown_library shakedown_shared EXPORT shakedown INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# Every header here is a promise to users. Those of the core go under shakedown/, and their includes say so.
file(STRINGS cmake/installed-headers.txt headers REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/installed-headers.txt)
foreach(header IN LISTS headers)
  string(REGEX REPLACE "^include/shakedown/" "" name ${header})
  set(copy ${PROJECT_BINARY_DIR}/include/shakedown/${name})
  cmake_path(GET copy PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${copy} DEPENDS ${PROJECT_SOURCE_DIR}/${header} VERBATIM
                     COMMAND sed "s|include \"core/|include \"shakedown/core/|" ${PROJECT_SOURCE_DIR}/${header} > ${copy})
  list(APPEND copies ${copy})
endforeach()
add_custom_target(installed_headers ALL DEPENDS ${copies})
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
