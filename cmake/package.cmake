# What is installed beside the programs and the libraries, and the Debian package of it all.

include(CMakePackageConfigHelpers)

list(JOIN sanitizers " " sanitizer_text)
list(JOIN library_flags " " library_text)
file(RELATIVE_PATH up_to_prefix /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
write_basic_package_version_file(version.cmake COMPATIBILITY AnyNewerVersion)
foreach(package IN ITEMS shakedown shakedown-ralloc)
  set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/${package})
  install(FILES ${PROJECT_BINARY_DIR}/version.cmake DESTINATION ${folder} RENAME ${package}-config-version.cmake)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
set(folder ${CMAKE_INSTALL_LIBDIR}/cmake)
install(EXPORT shakedown NAMESPACE shakedown:: DESTINATION ${folder}/shakedown FILE shakedown-targets.cmake)
install(FILES cmake/shakedown-config.cmake DESTINATION ${folder}/shakedown)
install(EXPORT shakedown-ralloc NAMESPACE shakedown:: DESTINATION ${folder}/shakedown-ralloc
        FILE shakedown-ralloc-config.cmake)

install(DIRECTORY corpus/seeds corpus/scripts corpus/regressions corpus/dictionaries
        DESTINATION ${CMAKE_INSTALL_DATADIR}/shakedown/corpus)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The shakedown project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS llvm-19) # Its symbolizer gives a crash its stack, and so its signature.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-19, libclang-rt-19-dev, spirv-headers, glslang-tools, spirv-tools, libvulkan1")
include(CPack)
