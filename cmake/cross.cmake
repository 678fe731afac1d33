# For the toolchain file: describes the system that EVERPROF_TARGET names, unless
# that is this one or the user's own toolchain file has done so.

function(_everprof_default variable)
  if(NOT DEFINED ${variable})
    set(${variable} "${ARGN}" PARENT_SCOPE)
  endif()
endfunction()

# So that ctest can run the programs.
macro(_everprof_use_emulator name)
  find_program(EVERPROF_EMULATOR ${name})
  if(EVERPROF_EMULATOR)
    _everprof_default(CMAKE_CROSSCOMPILING_EMULATOR "${EVERPROF_EMULATOR}" ${ARGN})
  endif()
endmacro()

# Not every clang finds the libraries of Debian's MinGW by itself.
macro(_everprof_use_gcc_libraries)
  find_program(EVERPROF_MINGW_GCC NAMES x86_64-w64-mingw32-gcc-posix x86_64-w64-mingw32-gcc)
  if(EVERPROF_MINGW_GCC AND NOT CMAKE_SYSROOT)
    execute_process(COMMAND "${EVERPROF_MINGW_GCC}" -print-libgcc-file-name
      OUTPUT_VARIABLE _everprof_gcc)
    get_filename_component(_everprof_gcc "${_everprof_gcc}" DIRECTORY)
    _everprof_default(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES
      "${_everprof_gcc}/include/c++" "${_everprof_gcc}/include/c++/x86_64-w64-mingw32")
    # As its libstdc++ was built.
    add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-femulated-tls>)
    add_link_options("-L${_everprof_gcc}" $<$<LINK_LANGUAGE:CXX>:-pthread>)
    unset(_everprof_gcc)
  endif()
endmacro()

_everprof_run(_everprof_cross --compile --mode none --target "${EVERPROF_TARGET}")
if(_everprof_cross)
  string(REGEX MATCH "^[^-]+" _everprof_cross "${EVERPROF_TARGET}")
  _everprof_default(CMAKE_SYSTEM_PROCESSOR ${_everprof_cross})
  foreach(_everprof_language ASM C CXX)
    _everprof_default(CMAKE_${_everprof_language}_COMPILER_TARGET "${EVERPROF_TARGET}")
  endforeach()

  if(EVERPROF_TARGET MATCHES "-linux")
    _everprof_default(CMAKE_SYSTEM_NAME Linux)
    # Where Debian has the target's C library.
    _everprof_use_emulator(qemu-${_everprof_cross} -L /usr/${_everprof_cross}-linux-gnu)
  else()
    _everprof_default(CMAKE_SYSTEM_NAME Windows)
    _everprof_use_emulator(wine)
    if(EVERPROF_TARGET MATCHES "-mingw|-windows-gnu")
      _everprof_use_gcc_libraries()
    endif()
  endif()
endif()
unset(_everprof_cross)
