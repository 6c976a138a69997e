# After a change to a table's definition: build/generate_tables write tables
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET GLOBAL gmpxx)

add_executable(generate_tables)
edhs_add_folder(generate_tables generator)
target_include_directories(generate_tables PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(generate_tables PRIVATE PkgConfig::GMPXX)
add_test(NAME tables COMMAND generate_tables check ${CMAKE_CURRENT_SOURCE_DIR})

# The walks take too many steps for GMP, so their generator uses the core: build/generate_walks tables 48
find_package(Threads REQUIRED)
add_library(stored_walks OBJECT walk_generator/stored_walks.cpp)
target_link_libraries(stored_walks PUBLIC edhs_math_headers)
add_executable(generate_walks walk_generator/main.cpp)
target_link_libraries(generate_walks PRIVATE stored_walks edhs_core Threads::Threads)
add_test(NAME tables/slow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/walk_generator/resume_test.sh $<TARGET_FILE:generate_walks>)
set_tests_properties(tables/slow PROPERTIES SKIP_RETURN_CODE 77)
