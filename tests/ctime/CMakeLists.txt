# Secrets are marked undefined for valgrind, which then reports each branch or address that depends on one.
find_program(VALGRIND valgrind)
find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(NOT VALGRIND OR NOT VALGRIND_INCLUDE_DIR OR CMAKE_CROSSCOMPILING OR EDHS_FUZZ OR CMAKE_CXX_FLAGS MATCHES "-fsanitize"
   OR NOT CMAKE_BUILD_TYPE MATCHES "^Rel")
  message(STATUS "Skipping the constant-time tests, which need valgrind and a plain, optimised, native build")
  return()
endif()

add_executable(test_ctime taint.cpp)
target_include_directories(test_ctime SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
target_link_libraries(test_ctime PRIVATE edhs test_headers)

set(command ${VALGRIND} --quiet --num-callers=40 --error-exitcode=1 --suppressions=${CMAKE_CURRENT_SOURCE_DIR}/exceptions.supp
            $<TARGET_FILE:test_ctime>)
add_test(NAME ctime/secrets COMMAND ${command})
add_test(NAME ctime/planted-leak COMMAND ${command} --plant-leak)
set_tests_properties(ctime/planted-leak PROPERTIES PASS_REGULAR_EXPRESSION "uninitialised value.*leak_by_lookup")
set_tests_properties(ctime/secrets ctime/planted-leak PROPERTIES LABELS ctime)
