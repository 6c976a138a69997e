# edhs.wasm, when Emscripten is the compiler. `build`, beside this file, makes the site and the package of it.
add_executable(edhs_wasm module/exports.cpp)
target_link_libraries(edhs_wasm PRIVATE edhs::core edhs_core_headers)
set_target_properties(edhs_wasm PROPERTIES OUTPUT_NAME edhs SUFFIX .wasm)

# None of Emscripten's JavaScript is used: module/edhs.js is the whole loader. The stack comes first in memory, so
# that an overflow traps.
target_link_options(edhs_wasm PRIVATE -O2 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB
                                      -sTOTAL_STACK=1MB -sERROR_ON_UNDEFINED_SYMBOLS=0)
