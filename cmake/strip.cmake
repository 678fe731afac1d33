# Keeps the coverage mapping in binaries that the build strips, as pybind11 and
# `cmake --install --strip` do. GNU strip leaves the mapping alone, but with clang
# CMake chooses llvm-strip, which removes every section that is not loaded.

# Sets `result` to a program that strips as CMAKE_STRIP does, but for the mapping.
function(_everprof_strip_program result)
  set(wrapper "${CMAKE_BINARY_DIR}/CMakeFiles/everprof/strip")
  set(${result} "${CMAKE_STRIP}" PARENT_SCOPE)
  get_property(in_check GLOBAL PROPERTY IN_TRY_COMPILE)
  # For Windows, llvm-strip keeps the mapping, and refuses these options.
  if(in_check OR WIN32 OR CMAKE_STRIP STREQUAL wrapper)
    return()
  endif()
  execute_process(COMMAND "${CMAKE_STRIP}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "llvm-strip")
    return()
  endif()

  string(REPLACE "'" "'\\''" strip "${CMAKE_STRIP}")
  # The last two stand in for the profile's records, with binary correlation.
  set(options __llvm_covmap __llvm_covfun __llvm_covdata __llvm_covnames)
  list(TRANSFORM options PREPEND --keep-section=)
  list(JOIN options " " options)
  file(WRITE "${wrapper}" "#!/bin/sh\nexec '${strip}' ${options} \"$@\"\n")
  file(CHMOD "${wrapper}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  set(${result} "${wrapper}" PARENT_SCOPE)
endfunction()
