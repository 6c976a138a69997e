# Short seeded runs. `./dev differential` makes long ones.
foreach(program differential p256_differential)
  add_executable(${program} ${program}.cpp)
  target_compile_options(${program} PRIVATE -O2)
  target_link_libraries(${program} PRIVATE edhs test_headers PkgConfig::GMPXX)
endforeach()
add_test(NAME differential COMMAND differential 10000)
add_test(NAME p256_differential COMMAND p256_differential 3000)
