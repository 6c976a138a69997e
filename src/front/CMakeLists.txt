# The front ends: arguments in, a call of the library, text out.
add_library(edhs_front_headers INTERFACE)
target_include_directories(edhs_front_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(edhs_front_headers INTERFACE edhs_lib_headers)

add_subdirectory(c)
if(EDHS_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(EDHS_BUILD_PYTHON)
  add_subdirectory(python)
endif()
