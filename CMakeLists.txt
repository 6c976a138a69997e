cmake_minimum_required(VERSION 3.22)
project(edhs VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fast Ed25519 verification, batches and truncated signatures")

option(EDHS_CORE_ONLY "Build edhs::core and nothing else, with no library installed" OFF)
option(EDHS_BUILD_CLI "Build the edhs tool" ${PROJECT_IS_TOP_LEVEL})
option(EDHS_INSTALL "Add the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})
option(EDHS_BUILD_TESTS "Build the tests, which need Catch2 and pytest" OFF)
option(EDHS_CHECKED "Assert internal invariants, limb bounds among them" OFF)
option(EDHS_FUZZ "Build everything under ASan and UBSan, and add the fuzzers to the tests (Clang)" OFF)
option(EDHS_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
                    $<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast> -Wno-missing-field-initializers
                    $<$<BOOL:${EDHS_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # It takes "text" + std::string for an overlapping copy.
endif()
add_compile_definitions($<$<BOOL:${EDHS_CHECKED}>:EDHS_CHECKED> $<$<BOOL:${EDHS_CHECKED}>:_GLIBCXX_ASSERTIONS>)
if(EDHS_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(src)
if(EDHS_INSTALL)
  add_subdirectory(src/install)
endif()
if(EDHS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tables)
  add_subdirectory(tests)
endif()
