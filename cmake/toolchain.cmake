# Instruments a whole project, with no edit to it:
#
#   cmake -B build -DCMAKE_TOOLCHAIN_FILE=PREFIX/lib/cmake/everprof/toolchain.cmake
#
# This chooses the compilers, unless the user has. It adds the flags to each
# target after the project has been read, so nothing that the project does to
# CMAKE_<LANG>_FLAGS or to its targets can drop them. docs/building.md lists the
# EVERPROF_* variables.

include("${CMAKE_CURRENT_LIST_DIR}/instrument.cmake")
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Sets `result` to the compiler that the user has chosen for a language, if any.
function(_everprof_users_compiler result variable environment)
  set(compiler "${${variable}}")
  if(NOT compiler)
    separate_arguments(compiler UNIX_COMMAND "$ENV{${environment}}")
  endif()
  set(${result} "${compiler}" PARENT_SCOPE)
endfunction()

# Sets EVERPROF_LLVM, if the user has not, from the user's compilers or else to
# the newest installed.
function(_everprof_choose_llvm)
  _everprof_installed_versions(installed)
  set(llvm "${EVERPROF_LLVM}")
  set(languages C CXX)
  set(environments CC CXX)
  # A wrong compiler may fail the project's own checks, so look at it now.
  foreach(language environment IN ZIP_LISTS languages environments)
    _everprof_users_compiler(compiler CMAKE_${language}_COMPILER ${environment})
    if(compiler)
      _everprof_clang_version(major "${compiler}")
      _everprof_check_compiler(CMAKE_${language}_COMPILER "${compiler}" "${major}")
    endif()
  endforeach()
  if(NOT llvm)
    list(GET installed 0 llvm)
  endif()
  _everprof_flags(ignored link "${llvm}") # Fails now on a bad choice.
  set(EVERPROF_LLVM "${llvm}" PARENT_SCOPE)
endfunction()

function(_everprof_default_compiler variable environment name)
  _everprof_users_compiler(chosen ${variable} ${environment})
  if(chosen)
    return()
  endif()
  get_property(prefix GLOBAL PROPERTY EVERPROF_PREFIX)
  file(STRINGS "${prefix}/lib/everprof/llvm-${EVERPROF_LLVM}/settings" llvm_bin
    REGEX "^llvm_bin=" ENCODING UTF-8)
  string(REGEX REPLACE "^llvm_bin=" "" llvm_bin "${llvm_bin}")
  set(compiler "${llvm_bin}/${name}")
  if(NOT EXISTS "${compiler}")
    set(compiler ${name}-${EVERPROF_LLVM}) # CMake looks for it on PATH.
  endif()
  # In the cache, the choice outlasts a change of environment or a newer install.
  set(${variable} "${compiler}" CACHE FILEPATH "Chosen by everprof" FORCE)
endfunction()

# The project may defer calls of its own that add targets; this goes after them.
function(_everprof_at_end)
  cmake_language(DEFER CALL _everprof_instrument_tree "${CMAKE_SOURCE_DIR}")
endfunction()

# CMake reads a toolchain file more than once, and again for each check.
get_property(_everprof_in_check GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT _everprof_in_check OR NOT EVERPROF_LLVM)
  _everprof_choose_llvm()
endif()
unset(_everprof_in_check)
_everprof_default_compiler(CMAKE_C_COMPILER CC clang)
_everprof_default_compiler(CMAKE_CXX_COMPILER CXX clang++)
_everprof_default_compiler(CMAKE_CUDA_HOST_COMPILER CUDAHOSTCXX clang++)
if(EVERPROF_TARGET)
  include("${CMAKE_CURRENT_LIST_DIR}/cross.cmake")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES EVERPROF_LLVM EVERPROF_LINKER
  EVERPROF_MODE EVERPROF_TARGET)

get_property(_everprof_deferred GLOBAL PROPERTY EVERPROF_DEFERRED)
if(NOT _everprof_deferred)
  set_property(GLOBAL PROPERTY EVERPROF_DEFERRED TRUE)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _everprof_at_end)
endif()
unset(_everprof_deferred)

cmake_policy(POP)
