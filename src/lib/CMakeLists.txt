# The library: secrets, files, threads and other tools' formats. Its include path has the core, less the arithmetic,
# and no front end.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(EDHS_MODULES libsodium libcrypto>=3.0 gmp libqrencode libpng sqlite3 CACHE INTERNAL "The libraries that edhs links")
pkg_check_modules(EDHS_DEPS REQUIRED IMPORTED_TARGET GLOBAL ${EDHS_MODULES})
# These two are used as headers alone.
find_path(JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# What front ends may include of it: the plumbing that they share.
add_library(edhs_lib_headers INTERFACE)
target_include_directories(edhs_lib_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(edhs_lib_headers INTERFACE edhs_core_headers)

# The same, with the libraries that it is built on.
add_library(edhs_internal INTERFACE)
target_include_directories(edhs_internal SYSTEM INTERFACE ${JSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(edhs_internal INTERFACE edhs_lib_headers PkgConfig::EDHS_DEPS Threads::Threads)

add_library(edhs_lib_objects OBJECT)
target_link_libraries(edhs_lib_objects PRIVATE edhs_internal)
foreach(folder system sign format trust stream list ticket device)
  edhs_add_folder(edhs_lib_objects ${folder})
endforeach()

edhs_add_archive(edhs edhs ${EDHS_CORE_OBJECTS} $<TARGET_OBJECTS:edhs_lib_objects>)
target_link_libraries(edhs PRIVATE PkgConfig::EDHS_DEPS Threads::Threads)
