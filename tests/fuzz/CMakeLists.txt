# One libFuzzer program, fuzz_NAME, for each NAME_fuzz.cpp. The `run` script beside this file gives longer runs.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "EDHS_FUZZ needs Clang: add -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_C_COMPILER=clang")
endif()

# The kernels get no coverage counters: they hardly branch, and tracing them would slow every test.
target_compile_options(edhs_lib_objects PRIVATE -fsanitize=fuzzer-no-link)

add_custom_target(fuzzers DEPENDS edhs_cli)
add_test(NAME fuzz/seeds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/seeds $<TARGET_FILE:edhs_cli> seeds)
set_tests_properties(fuzz/seeds PROPERTIES LABELS fuzz FIXTURES_SETUP seeds)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/(.*)_fuzz\\.cpp" "\\1" name ${source})
  add_executable(fuzz_${name} ${source})
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE edhs_bench test_headers PkgConfig::GMPXX)
  add_dependencies(fuzzers fuzz_${name})

  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} -seed=1 -max_total_time=2 -timeout=30 ${name} seeds)
  set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz FIXTURES_REQUIRED seeds)
endforeach()
