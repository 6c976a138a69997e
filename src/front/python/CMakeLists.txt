# The Python extension. pip builds it, by way of pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# From Python 3.12 on, nanobind can keep to the stable ABI, and one wheel then serves every later version.
nanobind_add_module(_edhs STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
set(nanobind nanobind-static)
if(TARGET nanobind-static-abi3)
  set(nanobind nanobind-static-abi3)
endif()
target_compile_options(${nanobind} PRIVATE -w)
set_target_properties(_edhs ${nanobind} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(_edhs PRIVATE edhs edhs_front_headers)
# Only the libraries that it calls, and none of the archive's symbols, which another extension may have too.
if(APPLE)
  target_link_options(_edhs PRIVATE LINKER:-dead_strip_dylibs)
else()
  target_link_options(_edhs PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
endif()
install(TARGETS _edhs DESTINATION edhs COMPONENT python EXCLUDE_FROM_ALL)
