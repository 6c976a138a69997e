# The commands are a library because the manual page and the completions are written from them too.
add_library(edhs_commands STATIC)
edhs_add_folder(edhs_commands .)
target_link_libraries(edhs_commands PUBLIC edhs_bench edhs_front_headers PRIVATE PkgConfig::EDHS_DEPS)
if(EDHS_FUZZ) # Optimising it under the sanitizers takes far longer than running it does.
  target_compile_options(edhs_commands PRIVATE -O0)
endif()

add_executable(edhs_cli main.cpp)
set_target_properties(edhs_cli PROPERTIES OUTPUT_NAME edhs)
# The sanitizers' runtimes cannot be linked statically.
if(EDHS_STATIC AND NOT EDHS_FUZZ AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  edhs_link_archives(edhs_cli)
else()
  target_link_libraries(edhs_cli PRIVATE edhs_commands)
endif()
