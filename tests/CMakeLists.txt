find_package(Catch2 REQUIRED)
include(Catch)

# Tests spend their time in the library, so they are not worth optimising.
add_compile_options(-O0)

# Tests may include anything.
add_library(test_headers INTERFACE)
target_include_directories(test_headers INTERFACE .)
target_link_libraries(test_headers INTERFACE edhs_internal edhs_math_headers)

add_library(test_support STATIC)
edhs_add_folder(test_support support)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(test_support PRIVATE EDHS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC edhs_bench test_headers PkgConfig::GMPXX Catch2::Catch2)

# One program for each folder that has *_test.cpp files. A case that asserts nothing fails, and one that may skip
# is a test of its own; see support/skip.hpp.
file(GLOB units RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*_test.cpp)
foreach(file IN LISTS units)
  file(STRINGS ${file} tags REGEX "may-skip")
  if(tags)
    list(APPEND may_skip ${file})
  endif()
endforeach()
list(TRANSFORM may_skip REPLACE "/.*" "")
list(TRANSFORM units REPLACE "/.*" "")
list(REMOVE_DUPLICATES units)
foreach(folder IN LISTS units)
  add_executable(test_${folder})
  edhs_add_folder(test_${folder} ${folder})
  target_link_libraries(test_${folder} PRIVATE test_support)
  add_test(NAME ${folder} COMMAND test_${folder} --warn NoAssertions ~[may-skip])
  if(folder IN_LIST may_skip)
    catch_discover_tests(test_${folder} TEST_SPEC [may-skip] TEST_PREFIX ${folder}/ EXTRA_ARGS --warn NoAssertions
                         PROPERTIES LABELS unit SKIP_RETURN_CODE 77)
  endif()
  set_tests_properties(${folder} PROPERTIES LABELS unit)
  edhs_add_kernels(test_${folder} ${folder})
endforeach()
if(TARGET test_field_avx2)
  target_compile_options(test_field_avx2 BEFORE PRIVATE -Ofast -ffast-math) # As a parent project might.
endif()
target_link_libraries(test_truncate PRIVATE stored_walks)
set_tests_properties(verify truncate PROPERTIES COST 100) # The longest start first.

find_program(PYTEST NAMES pytest-3 pytest REQUIRED) # Debian's comes first: it sees the packages that dev installs.
file(GLOB transcripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS transcripts)
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli/\\1" name ${file})
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES LABELS cli ENVIRONMENT EDHS=$<TARGET_FILE:edhs_cli>)
endforeach()

add_subdirectory(backend)
if(EDHS_INSTALL)
  foreach(name package python dev)
    add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/package/test_${name}.py)
    set_tests_properties(${name} PROPERTIES LABELS package COST 100 TIMEOUT 7200
                                            ENVIRONMENT EDHS_BUILD=${PROJECT_BINARY_DIR})
  endforeach()
endif()

add_subdirectory(c)
add_subdirectory(standalone)
add_subdirectory(differential)
if(EDHS_FUZZ)
  add_subdirectory(fuzz)
endif()
add_subdirectory(ctime)
