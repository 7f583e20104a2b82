# What `cmake --install` and CPack deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Clast)
set(compat_folder ${CMAKE_INSTALL_LIBEXECDIR}/clast)
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/clast)

install(TARGETS clast clast_library EXPORT ClastTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/clast/compat)
install(DIRECTORY ../include/clast TYPE INCLUDE)
install(DIRECTORY ../include/clspv DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clast/compat)

install(TARGETS clast_icd LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
configure_file(register_driver.cmake.in register_driver.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/register_driver.cmake)

# Off the PATH, so that they shadow the real tools only for those who ask.
file(RELATIVE_PATH command /${compat_folder} /${CMAKE_INSTALL_BINDIR}/clast)
foreach(name IN LISTS CLAST_COMPAT_NAMES)
  file(CREATE_LINK ${command} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${compat_folder})
endforeach()

install(EXPORT ClastTargets NAMESPACE Clast:: DESTINATION ${package_folder})
write_basic_package_version_file(ClastConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ClastConfig.cmake ../cmake/ClastKernels.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/ClastConfigVersion.cmake DESTINATION ${package_folder})

string(REGEX REPLACE "[^/]+" ".." prefix_from_pkgconfig ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
configure_file(clast.pc.in clast.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clast.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/clast.1)
add_custom_command(OUTPUT ${manual}
  COMMAND ${CMAKE_COMMAND} "-Dclast=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:clast>"
    -Dversion=${PROJECT_VERSION}
    -Doutput=${manual} -P ${CMAKE_CURRENT_SOURCE_DIR}/write_manual.cmake
  DEPENDS clast clast.1.in write_manual.cmake VERBATIM)
add_custom_target(clast_manual ALL DEPENDS ${manual})
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES clast.bash RENAME clast
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
install(FILES ../LICENSE ../NOTICE ../README.md ../CONTRIBUTING.md
  DESTINATION ${doc_folder} OPTIONAL)
install(DIRECTORY ../docs ../examples DESTINATION ${doc_folder} OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME clast)
set(CPACK_PACKAGE_CONTACT "The Clast project")
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libstdc++6 (>= 12), libvulkan1, libzstd1, zlib1g")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, ocl-icd-libopencl1")
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
include(CPack)
