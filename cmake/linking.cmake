# How a program takes its libraries. To load and relocate a shared one costs more than to verify a signature, so the
# tool has them built in: docs/install.md has the figures, and what follows for security updates.
include(CheckLinkerFlag)

# Where packaging/libraries puts the archives that the system lacks.
set(EDHS_ARCHIVES ${PROJECT_BINARY_DIR}/libraries/lib)
set(EDHS_CMAKE_DIR ${CMAKE_CURRENT_LIST_DIR})
add_library(edhs_static_program OBJECT EXCLUDE_FROM_ALL ${EDHS_CMAKE_DIR}/static_program.cpp)

# edhs_link_archives(TARGET [SERVER] [SHARED name...])
# Links the commands into a program, with the archive of each library that has one and is not named as SHARED. If
# that is all of them, the program is wholly static. It gets a fixed address, since libcrypto's relocations alone
# would double its start. A SERVER starts once and faces the network, so it keeps a random one.
function(edhs_link_archives target)
  cmake_parse_arguments(PARSE_ARGV 1 arg SERVER "" SHARED)
  # Ours are named as files, since their targets would bring the shared libraries with them.
  foreach(ours edhs_commands edhs_bench edhs)
    target_link_libraries(${target} PRIVATE $<TARGET_FILE:${ours}>)
    add_dependencies(${target} ${ours})
  endforeach()
  target_link_libraries(${target} PRIVATE edhs_front_headers)
  target_link_directories(${target} PRIVATE ${EDHS_DEPS_STATIC_LIBRARY_DIRS})

  set(names ${EDHS_DEPS_STATIC_LIBRARIES})
  list(REMOVE_ITEM names m dl pthread) # Parts of the C library.
  if(arg_SERVER)
    list(APPEND names microhttpd)
  endif()
  set(shared "")
  foreach(name IN LISTS names)
    unset(archive)
    if(NOT name IN_LIST arg_SHARED)
      find_library(archive lib${name}.a HINTS ${EDHS_ARCHIVES} ${EDHS_DEPS_STATIC_LIBRARY_DIRS} NO_CACHE)
    endif()
    if(NOT archive)
      set(archive ${name})
      list(APPEND shared ${name})
    endif()
    target_link_libraries(${target} PRIVATE ${archive})
  endforeach()
  target_link_libraries(${target} PRIVATE -pthread ${CMAKE_DL_LIBS})

  check_linker_flag(CXX -static EDHS_HAS_STATIC_LIBC)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" EDHS_HAS_STATIC_RUNTIME)
  if(EDHS_HAS_STATIC_LIBC AND NOT shared)
    target_link_libraries(${target} PRIVATE edhs_static_program)
    set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON) # With one, a static PIE crashes as it starts.
    target_link_options(${target} PRIVATE LINKER:--wrap=dlopen,--wrap=CONF_modules_load_file_ex)
    if(arg_SERVER)
      target_link_options(${target} PRIVATE -static-pie)
    else()
      target_link_options(${target} PRIVATE -static LINKER:--wrap=getaddrinfo,--wrap=gethostbyname
                          LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
    endif()
  else()
    target_link_options(${target} PRIVATE $<IF:$<BOOL:${arg_SERVER}>,-pie,-no-pie>
                        "$<$<BOOL:${EDHS_HAS_STATIC_RUNTIME}>:-static-libstdc++;-static-libgcc>")
  endif()
  target_link_options(${target} PRIVATE LINKER:--gc-sections)

  # A start is mostly page faults, and halves when the little code that it runs lies together.
  set(order ${EDHS_CMAKE_DIR}/startup.ld)
  check_linker_flag(CXX LINKER:-T,${order} EDHS_TAKES_STARTUP_ORDER)
  if(EDHS_TAKES_STARTUP_ORDER AND NOT arg_SERVER)
    target_link_options(${target} PRIVATE LINKER:-T,${order})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${order})
  endif()
endfunction()
