# edhs-gate is a program of its own, so that edhs never opens a socket.
find_package(PkgConfig REQUIRED)
pkg_check_modules(EDHS_HTTP REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)
add_library(edhs_gate_objects OBJECT)
edhs_add_folder(edhs_gate_objects .)
target_link_libraries(edhs_gate_objects PUBLIC edhs_commands PkgConfig::EDHS_HTTP)

add_executable(edhs_gate_server main.cpp)
set_target_properties(edhs_gate_server PROPERTIES OUTPUT_NAME edhs-gate)
target_link_libraries(edhs_gate_server PRIVATE edhs_gate_objects)
target_link_options(edhs_gate_server PRIVATE LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>)
