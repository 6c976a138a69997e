# The C API. It is part of edhs::edhs.
add_library(edhs_c_objects OBJECT)
edhs_add_folder(edhs_c_objects .)
target_link_libraries(edhs_c_objects PRIVATE edhs_front_headers)
target_sources(edhs PRIVATE $<TARGET_OBJECTS:edhs_c_objects>)

# On its own it is also a shared library, for other languages: those functions, and what they need of the archive.
add_library(edhs_c SHARED $<TARGET_OBJECTS:edhs_c_objects>)
add_library(edhs::c ALIAS edhs_c)
target_include_directories(edhs_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(edhs_c PRIVATE edhs)
if(APPLE)
  target_link_options(edhs_c PRIVATE LINKER:-dead_strip_dylibs)
else()
  target_link_options(edhs_c PRIVATE LINKER:--as-needed,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
set_target_properties(edhs_c PROPERTIES EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0)
