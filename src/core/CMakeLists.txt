# The core: public data only, and no file, thread or linked library. Its include path has no other tier.
find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp NO_CMAKE_FIND_ROOT_PATH HINTS /usr/include REQUIRED)

# What the tiers above may include of it.
add_library(edhs_core_headers INTERFACE)
target_include_directories(edhs_core_headers INTERFACE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(edhs_core_headers SYSTEM INTERFACE ${UTFCPP_INCLUDE_DIR})
target_compile_definitions(edhs_core_headers INTERFACE EDHS_VERSION="${PROJECT_VERSION}")

# The arithmetic and its tables. They take variable time, so the library, which holds secrets, is not given these.
add_library(edhs_math_headers INTERFACE)
target_include_directories(edhs_math_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/math ${PROJECT_SOURCE_DIR})
target_link_libraries(edhs_math_headers INTERFACE edhs_core_headers)

# It is compiled once, and goes into both archives. It leaves the few functions of base/host.hpp, hash/sha2_blocks.hpp
# and payload/decimal.hpp to the linker: `standalone` has them for the core alone, and the library has its own.
add_library(edhs_core_objects OBJECT)
target_link_libraries(edhs_core_objects PRIVATE edhs_math_headers)
set(tables_folder ${PROJECT_SOURCE_DIR}/tables)
if(EMSCRIPTEN)
  set(tables_folder ${PROJECT_SOURCE_DIR}/src/front/web/tables)
endif()
foreach(folder ${tables_folder} base math/scalar math/field math/curve backend hash verify truncate payload)
  edhs_add_folder(edhs_core_objects ${folder})
endforeach()
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tables/*.bin)
set_source_files_properties(${tables_folder}/tables.cpp PROPERTIES OBJECT_DEPENDS "${tables}"
                            SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EDHS_TABLES_DIR="${PROJECT_SOURCE_DIR}/tables")

edhs_add_archive(edhs_core core $<TARGET_OBJECTS:edhs_core_objects>)
target_link_libraries(edhs_core PRIVATE $<BUILD_INTERFACE:edhs_core_headers>)
edhs_add_kernels(edhs_core backend)
get_target_property(core_objects edhs_core SOURCES)
set(EDHS_CORE_OBJECTS ${core_objects} PARENT_SCOPE)
edhs_add_folder(edhs_core standalone)
