# Properties of the machine code itself, which instrumented builds do not have.
if(EDHS_CHECKED OR EDHS_FUZZ OR CMAKE_CXX_FLAGS MATCHES sanitize)
  return()
endif()

add_executable(allocations allocations.cpp)
target_link_libraries(allocations PRIVATE edhs test_headers PkgConfig::GMPXX)
add_test(NAME backend/allocations COMMAND allocations)

if(TARGET edhs_core_avx2)
  add_test(NAME backend/symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh ${PROJECT_BINARY_DIR})
  add_test(NAME backend/old_cpus COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/old_cpus.sh $<TARGET_FILE:edhs_cli>)
endif()
