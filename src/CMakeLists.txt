# The sources of a folder. A unity build compiles each folder as one file.
function(edhs_add_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(_kernels|cli/main)\\.cpp$")
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# Compiles a folder's kernels into a target once for each instruction set; see backend/dispatch.hpp. They are
# optimised in every build type, so that the standard library's small functions leave no shared copies.
function(edhs_add_kernels target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_kernels.cpp)
  if(NOT sources)
    return()
  endif()
  set(isas portable)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    list(APPEND isas adx avx2 ifma)
  endif()
  # The unrolled arithmetic would take many minutes to compile under full instrumentation. So UBSan and TSan see
  # the algorithms on the portable back end alone, and ASan's checks are calls.
  set(light_asan -O1 -fsanitize-address-outline-instrumentation -fno-sanitize-address-use-after-scope)
  set(adx -madx -mbmi -mbmi2 -fno-sanitize=undefined,thread)
  set(avx2 ${adx} -mavx2)
  set(ifma ${avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl -mavx512ifma)
  foreach(isa IN LISTS isas)
    set(objects ${target}_${isa})
    add_library(${objects} OBJECT ${sources})
    set_target_properties(${objects} PROPERTIES UNITY_BUILD OFF)
    target_compile_options(${objects} PRIVATE -O2 ${${isa}} "$<$<BOOL:${EDHS_FUZZ}>:${light_asan}>")
    target_compile_definitions(${objects} PRIVATE EDHS_ISA=${isa})
    target_link_libraries(${objects} PRIVATE edhs_headers)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

# The project's private headers.
add_library(edhs_headers INTERFACE)
target_include_directories(edhs_headers INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
                                                  ${PROJECT_SOURCE_DIR})
find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp NO_CMAKE_FIND_ROOT_PATH HINTS /usr/include REQUIRED)
target_include_directories(edhs_headers SYSTEM INTERFACE ${UTFCPP_INCLUDE_DIR})
target_compile_definitions(edhs_headers INTERFACE EDHS_VERSION="${PROJECT_VERSION}")

function(edhs_add_archive target name)
  add_library(${target} STATIC ${ARGN})
  add_library(edhs::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:edhs_headers>)
endfunction()

# The core is compiled once, and goes into both archives. It declares a few functions that it does not define:
# `standalone` has them for the core alone, and `system` for the library.
add_library(edhs_core_objects OBJECT)
target_link_libraries(edhs_core_objects PRIVATE edhs_headers)
set(tables_folder ../tables)
if(EMSCRIPTEN)
  set(tables_folder web/tables)
endif()
foreach(folder ${tables_folder} base scalar field curve backend hash verify truncate payload explain)
  edhs_add_folder(edhs_core_objects ${folder})
endforeach()
file(GLOB tables CONFIGURE_DEPENDS ../tables/*.bin)
set_source_files_properties(${tables_folder}/tables.cpp PROPERTIES OBJECT_DEPENDS "${tables}"
                            SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EDHS_TABLES_DIR="${PROJECT_SOURCE_DIR}/tables")

edhs_add_archive(edhs_core core $<TARGET_OBJECTS:edhs_core_objects>)
edhs_add_kernels(edhs_core backend)
get_target_property(core_objects edhs_core SOURCES)
edhs_add_folder(edhs_core standalone)
if(EDHS_CORE_ONLY)
  return()
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(EDHS_MODULES libsodium libcrypto>=3.0 gmp libqrencode libpng CACHE INTERNAL "The libraries that edhs links")
pkg_check_modules(EDHS_DEPS REQUIRED IMPORTED_TARGET GLOBAL ${EDHS_MODULES})
find_package(nlohmann_json 3 REQUIRED)
find_path(SQLITE_INCLUDE_DIR sqlite3.h REQUIRED) # The library is loaded at run time; see ticket/sqlite.hpp.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED) # Used as a header alone.

# What the rest of the project sees besides the public headers.
add_library(edhs_internal INTERFACE)
target_include_directories(edhs_internal SYSTEM INTERFACE ${SQLITE_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(edhs_internal INTERFACE edhs_headers PkgConfig::EDHS_DEPS Threads::Threads
                                              nlohmann_json::nlohmann_json)

edhs_add_archive(edhs edhs ${core_objects})
target_link_libraries(edhs PRIVATE $<BUILD_INTERFACE:edhs_internal> PkgConfig::EDHS_DEPS Threads::Threads ${CMAKE_DL_LIBS})
set(library_folders
    system
    sign
    format
    protocol
    list
    table_file
    qr
    ticket
    device
    capi)
foreach(folder IN LISTS library_folders)
  edhs_add_folder(edhs ${folder})
endforeach()
set_source_files_properties(ticket/sqlite.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # edhs_static has its own.

# The C API alone as a shared library, for other languages. It is what those functions need of the archive.
add_library(edhs_c SHARED)
edhs_add_folder(edhs_c capi)
add_library(edhs::c ALIAS edhs_c)
target_include_directories(edhs_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(edhs_c PRIVATE edhs $<BUILD_INTERFACE:edhs_internal>)
target_link_options(edhs_c PRIVATE LINKER:--as-needed,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.map)
set_target_properties(edhs_c PROPERTIES EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0)

if(NOT EDHS_BUILD_CLI)
  return()
endif()

# Benchmarks, with the algorithms that exist only for comparison. They are no part of the library.
add_library(edhs_bench STATIC)
edhs_add_folder(edhs_bench bench)
edhs_add_kernels(edhs_bench bench)
target_link_libraries(edhs_bench PUBLIC edhs edhs_internal)

# The commands are a library because the manual page and the completions are written from them too.
find_package(CLI11 2 REQUIRED)
add_library(edhs_commands STATIC)
edhs_add_folder(edhs_commands cli)
set_source_files_properties(cli/parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<NOT:$<BOOL:${EDHS_FUZZ}>>:-O1>)
target_link_libraries(edhs_commands PUBLIC edhs_bench PRIVATE CLI11::CLI11)

if(EDHS_FUZZ) # Optimising these under the sanitizers takes far longer than running them does.
  target_compile_options(edhs_bench PRIVATE -O0)
  target_compile_options(edhs_commands PRIVATE -O0)
endif()

add_executable(edhs_cli cli/main.cpp)
set_target_properties(edhs_cli PROPERTIES OUTPUT_NAME edhs)
target_link_libraries(edhs_cli PRIVATE edhs_commands)
