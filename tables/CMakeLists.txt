# After a change to a table's definition: build/generate_tables write tables
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET GLOBAL gmpxx)

add_executable(generate_tables)
edhs_add_folder(generate_tables generator)
target_include_directories(generate_tables PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(generate_tables PRIVATE PkgConfig::GMPXX)
add_test(NAME tables COMMAND generate_tables check ${CMAKE_CURRENT_SOURCE_DIR})
