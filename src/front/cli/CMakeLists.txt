# The commands are a library because the manual page and the completions are written from them too.
find_package(CLI11 2 REQUIRED)
add_library(edhs_commands STATIC)
edhs_add_folder(edhs_commands .)
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<NOT:$<BOOL:${EDHS_FUZZ}>>:-O1>)
target_link_libraries(edhs_commands PUBLIC edhs_bench edhs_front_headers PRIVATE CLI11::CLI11)
if(EDHS_FUZZ) # Optimising it under the sanitizers takes far longer than running it does.
  target_compile_options(edhs_commands PRIVATE -O0)
endif()

add_executable(edhs_cli main.cpp)
set_target_properties(edhs_cli PROPERTIES OUTPUT_NAME edhs)
target_link_libraries(edhs_cli PRIVATE edhs_commands)
