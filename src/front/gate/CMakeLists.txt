# edhs-gate is a program of its own, so that edhs never opens a socket.
find_package(PkgConfig REQUIRED)
pkg_check_modules(EDHS_HTTP REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)
add_executable(edhs_gate_server main.cpp)
edhs_add_folder(edhs_gate_server .)
set_target_properties(edhs_gate_server PROPERTIES OUTPUT_NAME edhs-gate)
target_link_libraries(edhs_gate_server PRIVATE edhs_commands PkgConfig::EDHS_HTTP)
