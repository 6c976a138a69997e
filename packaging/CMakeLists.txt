# What cmake --install gives. The `package` script beside this file makes the .deb and the tarball from it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_BINARY_DIR})

install(TARGETS edhs_core EXPORT edhs-core-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/edhs TYPE INCLUDE)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/edhs)
list(JOIN EDHS_MODULES " " modules)
configure_file(edhs-config.cmake.in edhs-config.cmake @ONLY)
write_basic_package_version_file(edhs-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT edhs-core-targets NAMESPACE edhs:: DESTINATION ${package_dir})
install(FILES ${here}/edhs-config.cmake ${here}/edhs-config-version.cmake DESTINATION ${package_dir})

# Paths in a .pc file are relative to the file, so that it holds under --prefix and DESTDIR.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(edhs-core.pc.in edhs-core.pc @ONLY)
install(FILES ${here}/edhs-core.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(EDHS_CORE_ONLY)
  return()
endif()
install(TARGETS edhs edhs_c EXPORT edhs-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT edhs-targets NAMESPACE edhs:: DESTINATION ${package_dir})
string(REPLACE ">=" " >= " modules "${modules}")
configure_file(edhs.pc.in edhs.pc @ONLY)
install(FILES ${here}/edhs.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT EDHS_BUILD_CLI)
  return()
endif()
install(TARGETS edhs_cli COMPONENT tool)

# The tool again, linked statically. Debian has no libqrencode.a, so `package` builds one into this folder.
# It names the archives as files, since their targets would bring the shared libraries with them.
add_executable(edhs_static EXCLUDE_FROM_ALL $<TARGET_OBJECTS:edhs_cli>)
add_dependencies(edhs_static edhs_cli)
set_target_properties(edhs_static PROPERTIES LINKER_LANGUAGE CXX)
target_link_directories(edhs_static PRIVATE ${here} ${EDHS_DEPS_STATIC_LIBRARY_DIRS})
target_link_options(edhs_static PRIVATE -static LINKER:--gc-sections)
target_link_libraries(edhs_static PRIVATE $<TARGET_FILE:edhs_commands> $<TARGET_FILE:edhs_bench> $<TARGET_FILE:edhs>
                                          ${EDHS_DEPS_STATIC_LIBRARIES} sqlite3 edhs_lib_headers)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No manual page or completions: set CMAKE_CROSSCOMPILING_EMULATOR to generate them")
  return()
endif()
add_executable(edhs_describe describe.cpp completions.cpp manual.cpp)
target_compile_options(edhs_describe PRIVATE -O0)
target_link_libraries(edhs_describe PRIVATE edhs_commands)
set(generated ${here}/edhs.1 ${here}/edhs.bash ${here}/_edhs ${here}/edhs.fish)
add_custom_command(OUTPUT ${generated} COMMAND edhs_describe ${generated} DEPENDS edhs_describe)
add_custom_target(edhs_manual ALL DEPENDS ${generated})

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${here}/edhs.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT tool)
install(FILES ${here}/edhs.bash DESTINATION ${data}/bash-completion/completions RENAME edhs COMPONENT tool)
install(FILES ${here}/_edhs DESTINATION ${data}/zsh/site-functions COMPONENT tool)
install(FILES ${here}/edhs.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT tool)
