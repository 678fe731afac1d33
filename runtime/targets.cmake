# The runtimes for other targets, built by the matching clang. Those for Windows
# need no headers; one for Linux is built if its C library is installed.

set(EVERPROF_TARGETS aarch64-linux-gnu x86_64-linux-gnu x86_64-pc-windows-msvc
  x86_64-w64-mingw32 CACHE STRING "The targets to build a runtime for, if possible")
set(clang "${LLVM_TOOLS_BINARY_DIR}/clang")
file(GLOB_RECURSE sources *.c *.h)

set(archives "")
foreach(target IN LISTS EVERPROF_TARGETS)
  if(target STREQUAL EP_TARGET)
    continue()
  endif()
  set(probe -fsyntax-only)
  if(target MATCHES "linux")
    set(probe -include link.h -fuse-ld=lld -shared -o "${CMAKE_CURRENT_BINARY_DIR}/probe")
  endif()
  execute_process(COMMAND "${clang}" --target=${target} ${probe} -x c /dev/null
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    message(STATUS "everprof: no runtime for ${target}: ${clang} cannot build for it")
    continue()
  endif()

  ep_runtime_options(options ${target} Clang ${LLVM_VERSION_MAJOR})
  set(folder "${EP_STAGE}/${EP_LLVM_DIR}/${target}")
  set(units "${CMAKE_CURRENT_SOURCE_DIR}/everprof.c")
  set(objects everprof.o)
  if(target MATCHES "msvc")
    list(APPEND units "${CMAKE_CURRENT_SOURCE_DIR}/os/windows/tls.c")
    list(APPEND objects tls.o)
  endif()
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  add_custom_command(OUTPUT "${folder}/libeverprof.a" DEPENDS ${sources}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${clang}" --target=${target} ${options} ${EP_WARNINGS}
      -DEP_RAW_VERSION=${EP_RAW_VERSION} -c ${units}
    COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-ar" rcs "${folder}/libeverprof.a" ${objects}
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${target}"
    COMMENT "Building the runtime for ${target}" VERBATIM)
  list(APPEND archives "${folder}/libeverprof.a")
  install(FILES "${folder}/libeverprof.a" DESTINATION ${EP_LLVM_DIR}/${target} COMPONENT llvm)
endforeach()
add_custom_target(cross_runtimes ALL DEPENDS ${archives})

# A runtime for glibc serves musl too.
foreach(archive IN LISTS archives ITEMS "${EP_STAGE}/${EP_LLVM_DIR}/${EP_TARGET}/libeverprof.a")
  if(NOT archive MATCHES "/(([^/]+)-linux-gnu/libeverprof.a)$")
    continue()
  endif()
  set(original "../${CMAKE_MATCH_1}")
  set(target ${CMAKE_MATCH_2}-linux-musl)
  if(NOT target IN_LIST EVERPROF_TARGETS)
    set(folder ${EP_LLVM_DIR}/${target})
    file(MAKE_DIRECTORY "${EP_STAGE}/${folder}")
    file(CREATE_LINK "${original}" "${EP_STAGE}/${folder}/libeverprof.a" SYMBOLIC)
    install(FILES "${EP_STAGE}/${folder}/libeverprof.a" DESTINATION ${folder} COMPONENT llvm)
  endif()
endforeach()
