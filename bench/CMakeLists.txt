# Benchmarks, with the algorithms that exist only for comparison. They are no part of the library.
add_library(edhs_bench STATIC)
edhs_add_folder(edhs_bench .)
edhs_add_kernels(edhs_bench .)
target_include_directories(edhs_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(edhs_bench PUBLIC edhs PRIVATE edhs_internal edhs_math_headers)
if(EDHS_FUZZ) # Optimising it under the sanitizers takes far longer than running it does.
  target_compile_options(edhs_bench PRIVATE -O0)
endif()
