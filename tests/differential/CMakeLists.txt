# A short seeded run. `./dev differential` makes a long one.
add_executable(differential differential.cpp)
target_compile_options(differential PRIVATE -O2)
target_include_directories(differential PRIVATE ..)
target_link_libraries(differential PRIVATE edhs edhs_internal PkgConfig::GMPXX)
add_test(NAME differential COMMAND differential 10000)
