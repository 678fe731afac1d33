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
include("${CMAKE_CURRENT_LIST_DIR}/external.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/project.cmake")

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

# Conan and vcpkg read this file first, and may then name compilers and a target
# of their own. So this waits until CMake has read all of the toolchain.
function(_everprof_after_toolchain variable access)
  if(NOT access STREQUAL "MODIFIED_ACCESS")
    return()
  endif()
  get_property(in_check GLOBAL PROPERTY IN_TRY_COMPILE)
  if(NOT in_check OR NOT EVERPROF_LLVM)
    _everprof_choose_llvm()
  endif()
  set(EVERPROF_LLVM "${EVERPROF_LLVM}" PARENT_SCOPE)
  _everprof_default_compiler(CMAKE_C_COMPILER CC clang)
  _everprof_default_compiler(CMAKE_CXX_COMPILER CXX clang++)
  _everprof_default_compiler(CMAKE_CUDA_HOST_COMPILER CUDAHOSTCXX clang++)
  if(EVERPROF_TARGET MATCHES "-mingw|-windows-gnu")
    _everprof_default_compiler(CMAKE_RC_COMPILER RC llvm-windres)
  elseif(EVERPROF_TARGET MATCHES "-windows")
    _everprof_default_compiler(CMAKE_RC_COMPILER RC llvm-rc)
  endif()
  set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ${CMAKE_TRY_COMPILE_PLATFORM_VARIABLES}
    EVERPROF_LLVM EVERPROF_LINKER EVERPROF_MODE EVERPROF_TARGET PARENT_SCOPE)
endfunction()

# Overrides some of what CMake has just found out about a language's tools.
function(_everprof_after_language variable access)
  if(NOT access STREQUAL "MODIFIED_ACCESS")
    return()
  endif()
  if(CMAKE_STRIP)
    _everprof_strip_program(strip)
    set(CMAKE_STRIP "${strip}" PARENT_SCOPE)
  endif()
  _everprof_wants_headers_as_text(wants_text)
  if(wants_text)
    _everprof_include_precompiled_headers_as_text()
  endif()
endfunction()

# CMake has no hook for these moments, or only one that belongs to the user, so
# each is known by a variable that CMake then sets. In the function that is called,
# PARENT_SCOPE is the scope of that variable.
function(_everprof_set_hooks)
  variable_watch(CMAKE_SYSTEM_LOADED _everprof_after_toolchain)
  foreach(language ASM C CUDA CXX HIP OBJC OBJCXX)
    variable_watch(CMAKE_${language}_INFORMATION_LOADED _everprof_after_language)
  endforeach()
  variable_watch(CMAKE_CURRENT_LIST_DIR _everprof_note_folder)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _everprof_at_end)
endfunction()

if(EVERPROF_TARGET)
  include("${CMAKE_CURRENT_LIST_DIR}/cross.cmake")
endif()

# CMake reads a toolchain file more than once, and again for each check.
get_property(_everprof_has_hooks GLOBAL PROPERTY EVERPROF_HAS_HOOKS)
if(NOT _everprof_has_hooks)
  set_property(GLOBAL PROPERTY EVERPROF_HAS_HOOKS TRUE)
  _everprof_set_hooks()
endif()
unset(_everprof_has_hooks)

# This file may come after the toolchain, as in CMAKE_PROJECT_TOP_LEVEL_INCLUDES.
if(CMAKE_SYSTEM_LOADED)
  _everprof_after_toolchain(CMAKE_SYSTEM_LOADED MODIFIED_ACCESS)
endif()

cmake_policy(POP)
