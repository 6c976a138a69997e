# The C API is tested from C, through the shared library.
enable_language(C)
add_executable(test_c c_test.c)
set_target_properties(test_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(EDHS_FUZZ) # UBSan's checks of C++ types are in its C++ runtime.
  set_target_properties(test_c PROPERTIES LINKER_LANGUAGE CXX)
endif()
target_link_libraries(test_c PRIVATE edhs::c PkgConfig::EDHS_DEPS)
target_compile_definitions(test_c PRIVATE EDHS_VERSION="${PROJECT_VERSION}")
add_test(NAME c COMMAND test_c)
