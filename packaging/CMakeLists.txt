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

# The programs again, linked as the packages want them: the tarball's wholly static, and the .deb's with the system's
# libcrypto. `package` sees to the archives that Debian lacks.
function(edhs_add_variant target program)
  add_executable(${target} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${program}>)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  edhs_link_archives(${target} ${ARGN})
endfunction()
edhs_add_variant(edhs_static edhs_cli)
edhs_add_variant(edhs_deb edhs_cli SHARED crypto)

if(EDHS_BUILD_GATE)
  edhs_add_variant(edhs_gate_static edhs_gate_server SERVER)
  target_sources(edhs_gate_static PRIVATE $<TARGET_OBJECTS:edhs_gate_objects>)
  install(TARGETS edhs_gate_server COMPONENT tool)
  # The page, if `./dev web` has built it. A keys.json there is the builder's own.
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/build/web/ DESTINATION ${CMAKE_INSTALL_DATADIR}/edhs/web OPTIONAL
          COMPONENT tool PATTERN keys.json EXCLUDE)
endif()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No manual page or completions: set CMAKE_CROSSCOMPILING_EMULATOR to generate them")
  return()
endif()
add_executable(edhs_describe describe.cpp completions.cpp manual.cpp)
target_compile_options(edhs_describe PRIVATE -O0)
target_link_libraries(edhs_describe PRIVATE edhs_commands)
set(generated ${here}/edhs.1 ${here}/edhs.bash ${here}/_edhs ${here}/edhs.fish)
if(EDHS_BUILD_GATE)
  target_link_libraries(edhs_describe PRIVATE edhs_gate_objects)
  target_compile_definitions(edhs_describe PRIVATE EDHS_BUILD_GATE)
  list(APPEND generated ${here}/edhs-gate.1)
  install(FILES ${here}/edhs-gate.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT tool)
endif()
add_custom_command(OUTPUT ${generated} COMMAND edhs_describe ${generated} DEPENDS edhs_describe)
add_custom_target(edhs_manual ALL DEPENDS ${generated})

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${here}/edhs.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT tool)
install(FILES ${here}/edhs.bash DESTINATION ${data}/bash-completion/completions RENAME edhs COMPONENT tool)
install(FILES ${here}/_edhs DESTINATION ${data}/zsh/site-functions COMPONENT tool)
install(FILES ${here}/edhs.fish DESTINATION ${data}/fish/vendor_completions.d COMPONENT tool)
