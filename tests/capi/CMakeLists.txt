# The C API is tested from C, through the shared library.
enable_language(C)
add_executable(test_capi capi_test.c)
set_target_properties(test_capi PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(EDHS_FUZZ) # UBSan's checks of C++ types are in its C++ runtime.
  set_target_properties(test_capi PROPERTIES LINKER_LANGUAGE CXX)
endif()
target_link_libraries(test_capi PRIVATE edhs::c PkgConfig::EDHS_DEPS)
target_compile_definitions(test_capi PRIVATE EDHS_VERSION="${PROJECT_VERSION}")
add_test(NAME capi COMMAND test_capi)
