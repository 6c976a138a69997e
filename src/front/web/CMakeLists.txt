# edhs.wasm, when Emscripten is the compiler. `build`, beside this file, makes the site and the package of it.
# Beside the core, it takes the few files of the library that read a JWK Set and hold the trust rule and a gate's rules.
# They use no file, thread or linked library, and little of a scan's time, so they are compiled for size.
set(library format/jwk_set format/protocol format/time stream/json trust/keyring trust/rule trust/unpack
            ticket/answer ticket/json_object ticket/judge ticket/rules)
list(TRANSFORM library REPLACE .+ ${PROJECT_SOURCE_DIR}/src/lib/\\0.cpp)
add_executable(edhs_wasm module/exports.cpp ${library})
set_target_properties(edhs_wasm PROPERTIES UNITY_BUILD OFF) # Files of different folders may share private names.
target_include_directories(edhs_wasm PRIVATE ${PROJECT_SOURCE_DIR}/src/lib)
target_compile_options(edhs_wasm PRIVATE -Oz)
target_link_libraries(edhs_wasm PRIVATE edhs::core edhs_core_headers)
set_target_properties(edhs_wasm PROPERTIES OUTPUT_NAME edhs SUFFIX .wasm)

# None of Emscripten's JavaScript is used: module/edhs.js is the whole loader. The stack comes first in memory, so
# that an overflow traps.
target_link_options(edhs_wasm PRIVATE -O2 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB
                                      -sTOTAL_STACK=1MB -sERROR_ON_UNDEFINED_SYMBOLS=0)
