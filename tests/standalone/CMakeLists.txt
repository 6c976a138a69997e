# Every object of the core goes into this program, and no other library does, so it links only if none is needed.
add_executable(core_alone core_alone.cpp)
target_link_libraries(core_alone PRIVATE -Wl,--whole-archive edhs::core -Wl,--no-whole-archive)
add_test(NAME standalone COMMAND core_alone)
set_tests_properties(standalone PROPERTIES LABELS unit)

# The C library is always there, so linking cannot show that the core starts no thread and opens no file.
add_test(NAME standalone/symbols COMMAND ${CMAKE_NM} --undefined-only --demangle $<TARGET_FILE:edhs_core>)
set_tests_properties(standalone/symbols PROPERTIES PASS_REGULAR_EXPRESSION " U getentropy\n"
                     FAIL_REGULAR_EXPRESSION " U (pthread_create|std::thread|f?open|mmap|dlopen)")
