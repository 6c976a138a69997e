# How the folders of the tree become targets.

# The sources of a folder. A unity build compiles each folder as one file.
function(edhs_add_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(_kernels|/front/.*/main)\\.cpp$")
  target_sources(${target} PRIVATE ${sources})
  get_filename_component(group ${folder} ABSOLUTE)
  get_filename_component(group ${group} NAME)
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# Compiles a folder's kernels into a target once for each instruction set; see backend/dispatch.hpp. They are
# optimised in every build type, so that the standard library's small functions leave no shared copies. These
# options come after a parent project's, and so undo its -ffast-math, under which field/fma.hpp would be wrong.
function(edhs_add_kernels target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_kernels.cpp)
  if(NOT sources)
    return()
  endif()
  set(isas portable)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    list(APPEND isas adx avx2 ifma)
  endif()
  # The unrolled arithmetic would take many minutes to compile under full instrumentation. So UBSan and TSan see
  # the algorithms on the portable back end alone, and ASan's checks are calls.
  set(light_asan -O1 -fsanitize-address-outline-instrumentation -fno-sanitize-address-use-after-scope)
  set(adx -madx -mbmi -mbmi2 -fno-sanitize=undefined,thread)
  set(avx2 ${adx} -mavx2 -mfma)
  set(ifma ${avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl -mavx512ifma)
  # Unless it is told what becomes of contraction, Clang warns when -fno-fast-math overrides -ffast-math.
  set(exact $<$<CXX_COMPILER_ID:Clang,AppleClang>:-ffp-contract=off> -fno-fast-math)
  foreach(isa IN LISTS isas)
    set(objects ${target}_${isa})
    add_library(${objects} OBJECT ${sources})
    set_target_properties(${objects} PROPERTIES UNITY_BUILD OFF)
    target_compile_options(${objects} PRIVATE -O2 ${exact} ${${isa}} "$<$<BOOL:${EDHS_FUZZ}>:${light_asan}>")
    target_compile_definitions(${objects} PRIVATE EDHS_ISA=${isa})
    target_link_libraries(${objects} PRIVATE edhs_math_headers)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

# An archive that users link as edhs::NAME. They see the public headers alone.
function(edhs_add_archive target name)
  add_library(${target} STATIC ${ARGN})
  add_library(edhs::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()
