# edhs.wasm, when Emscripten is the compiler. `build`, beside this file, makes the site and the package of it.
# Beside the core, it takes the few files of the library that read a JWK Set and hold the trust rule and a gate's rules.
# They use no file, thread or linked library, and little of a scan's time, so they are compiled for size.
set(format jwk_set protocol time)
set(stream json)
set(trust keyring rule unpack)
set(ticket answer json_object judge rules)
add_executable(edhs_wasm module/exports.cpp)
foreach(folder format stream trust ticket)
  list(TRANSFORM ${folder} REPLACE .+ ${PROJECT_SOURCE_DIR}/src/lib/${folder}/\\0.cpp OUTPUT_VARIABLE sources)
  target_sources(edhs_wasm PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
target_include_directories(edhs_wasm PRIVATE ${PROJECT_SOURCE_DIR}/src/lib)
target_compile_options(edhs_wasm PRIVATE -Oz)
target_link_libraries(edhs_wasm PRIVATE edhs::core edhs_core_headers)
set_target_properties(edhs_wasm PROPERTIES OUTPUT_NAME edhs SUFFIX .wasm UNITY_BUILD_MODE GROUP)

# None of Emscripten's JavaScript is used: module/edhs.js is the whole loader. The stack comes first in memory, so
# that an overflow traps.
target_link_options(edhs_wasm PRIVATE -O2 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB
                                      -sTOTAL_STACK=1MB -sERROR_ON_UNDEFINED_SYMBOLS=0)
