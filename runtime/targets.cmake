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
  install(FILES "${folder}/libeverprof.a" DESTINATION ${EP_LLVM_DIR}/${target})
endforeach()
add_custom_target(cross_runtimes ALL DEPENDS ${archives})
