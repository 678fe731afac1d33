# Instruments CMake targets, for both the toolchain file and the package. The
# flags themselves come from `everprof flags`.

if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "everprof needs CMake 3.20 or later.")
endif()
if(COMMAND everprof_instrument)
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

get_filename_component(_everprof_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY EVERPROF_PREFIX "${_everprof_prefix}")
unset(_everprof_prefix)

include("${CMAKE_CURRENT_LIST_DIR}/precompiled.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/strip.cmake")

# Each variable EVERPROF_X_Y stands for the option --x-y.
set_property(GLOBAL PROPERTY EVERPROF_CHOICES MODE COUNTERS LINES LINKER PIN_LOOPS)

# Sets `result` to the LLVM versions that everprof is installed for, newest first.
function(_everprof_installed_versions result)
  get_property(prefix GLOBAL PROPERTY EVERPROF_PREFIX)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${prefix}")
  file(GLOB versions RELATIVE "${prefix}/lib/everprof" "${pattern}/lib/everprof/llvm-*")
  list(TRANSFORM versions REPLACE "^llvm-" "")
  list(SORT versions COMPARE NATURAL ORDER DESCENDING)
  set(${result} "${versions}" PARENT_SCOPE)
endfunction()

# Sets `result` to the major version of a clang, or to nothing for another
# compiler.
function(_everprof_clang_version result compiler)
  execute_process(COMMAND ${compiler} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  set(CMAKE_MATCH_1 "")
  string(REGEX MATCH "clang version ([0-9]+)" ignored "${banner}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Checks one compiler against `llvm`, which it sets if that is still empty.
function(_everprof_check_compiler variable compiler major)
  _everprof_installed_versions(installed)
  if(NOT llvm AND major IN_LIST installed)
    set(llvm ${major} PARENT_SCOPE)
    return()
  endif()
  if(major AND major STREQUAL llvm)
    return()
  endif()

  if(NOT llvm)
    list(GET installed 0 llvm)
  endif()
  set(actual "not clang")
  if(major)
    set(actual "clang ${major}")
  endif()
  set(wanted clang++-${llvm})
  if(variable STREQUAL "CMAKE_C_COMPILER")
    set(wanted clang-${llvm})
  endif()
  list(JOIN installed ", " installed)
  message(FATAL_ERROR
    "everprof: the compiler does not match the plugin's LLVM: ${variable} is "
    "'${compiler}', which is ${actual}, but the plugin is for LLVM ${llvm}. "
    "Configure a new build folder with -D${variable}=${wanted}. (everprof is "
    "installed for LLVM ${installed}; EVERPROF_LLVM chooses among those.)")
endfunction()

# Sets `result` to the LLVM version of the compilers that `folder` uses.
function(_everprof_check_compilers result folder)
  set(llvm "${EVERPROF_LLVM}")
  foreach(language C CXX CUDA)
    foreach(name COMPILER COMPILER_ID COMPILER_VERSION HOST_COMPILER)
      get_directory_property(${name} DIRECTORY "${folder}"
        DEFINITION CMAKE_${language}_${name})
    endforeach()
    set(major "")
    if(language STREQUAL "CUDA" AND COMPILER_ID STREQUAL "NVIDIA")
      if(HOST_COMPILER)
        _everprof_clang_version(major "${HOST_COMPILER}")
      endif()
      _everprof_check_compiler(CMAKE_CUDA_HOST_COMPILER "${HOST_COMPILER}" "${major}")
    elseif(COMPILER_ID)
      if(COMPILER_ID STREQUAL "Clang")
        string(REGEX MATCH "^[0-9]+" major "${COMPILER_VERSION}")
      endif()
      _everprof_check_compiler(CMAKE_${language}_COMPILER "${COMPILER}" "${major}")
    endif()
  endforeach()
  set(${result} "${llvm}" PARENT_SCOPE)
endfunction()

# Makes the paths among the choices absolute, in the calling function.
macro(_everprof_absolute_paths)
  foreach(variable EVERPROF_DIR EVERPROF_PROFILE_USE)
    # With a drive letter, it is a folder on Windows.
    if(${variable} AND NOT ${variable} MATCHES "^[A-Za-z]:")
      get_filename_component(${variable} "${${variable}}" ABSOLUTE BASE_DIR "${CMAKE_BINARY_DIR}")
    endif()
  endforeach()
endmacro()

# Sets `result` to a copy of the profile that is named after its contents. New
# contents then mean new flags, and so a rebuild.
function(_everprof_track_profile result profile)
  # This run is for its errors, which should name the user's file.
  _everprof_run(ignored --compile --profile-use "${profile}")
  file(SHA1 "${profile}" hash)
  # Targets may have different profiles, so each has a folder to itself.
  string(MD5 name "${profile}")
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/everprof/${name}")
  if(NOT EXISTS "${folder}/${hash}.profdata")
    file(REMOVE_RECURSE "${folder}")
  endif()
  configure_file("${profile}" "${folder}/${hash}.profdata" COPYONLY)
  set(${result} "${folder}/${hash}.profdata" PARENT_SCOPE)
endfunction()

# Has the build configure itself again after an upgrade of everprof, and so get
# new flags. A package's files may be older than the build, but the plugin's
# previous name is gone.
function(_everprof_track_plugin llvm)
  get_property(prefix GLOBAL PROPERTY EVERPROF_PREFIX)
  get_property(is_tracked GLOBAL PROPERTY EVERPROF_TRACKS_${llvm})
  set(folder "${prefix}/lib/everprof/llvm-${llvm}")
  if(llvm AND NOT is_tracked AND EXISTS "${folder}/plugin-name")
    set_property(GLOBAL PROPERTY EVERPROF_TRACKS_${llvm} TRUE)
    file(STRINGS "${folder}/plugin-name" name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${name}")
  endif()
endfunction()

function(_everprof_run result)
  get_property(prefix GLOBAL PROPERTY EVERPROF_PREFIX)
  execute_process(COMMAND "${prefix}/bin/everprof" flags ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE flags ERROR_VARIABLE complaint
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT complaint AND NOT status EQUAL 0)
    set(complaint "everprof: cannot run '${prefix}/bin/everprof': ${status}")
  endif()
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${complaint}\n"
      "In CMake, an option --x-y is the variable EVERPROF_X_Y.")
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Sets `result` to the triple that is being built for; for this machine, it may
# be empty.
function(_everprof_target result)
  set(triples ${EVERPROF_TARGET} ${CMAKE_C_COMPILER_TARGET} ${CMAKE_CXX_COMPILER_TARGET})
  set(compilers ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER})
  if(CMAKE_CROSSCOMPILING AND compilers AND NOT triples)
    list(GET compilers 0 compiler)
    execute_process(COMMAND "${compiler}" -dumpmachine OUTPUT_VARIABLE triples
      OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  list(POP_FRONT triples triple)
  set(${result} "${triple}" PARENT_SCOPE)
endfunction()

# Sets `result` to one option, fit for a generator expression, that holds all the
# flags for `step`: compile, nvcc or link. One option is never torn apart by
# CMake's removal of duplicates.
function(_everprof_flags result step llvm)
  set(options "")
  if(llvm)
    list(APPEND options --llvm "${llvm}")
  endif()
  get_property(choices GLOBAL PROPERTY EVERPROF_CHOICES)
  foreach(choice IN LISTS choices)
    if(NOT "${EVERPROF_${choice}}" STREQUAL "")
      string(TOLOWER "--${choice}" option)
      string(REPLACE "_" "-" option "${option}")
      string(TOLOWER "${EVERPROF_${choice}}" value)
      list(APPEND options "${option}" "${value}")
    endif()
  endforeach()

  _everprof_absolute_paths()
  if(EVERPROF_DIR)
    list(APPEND options --dir "${EVERPROF_DIR}")
  endif()
  if(EVERPROF_BOLT_SAFE)
    list(APPEND options --bolt-safe)
  endif()
  if(EVERPROF_MCDC)
    list(APPEND options --mcdc)
  endif()

  # A project may have thousands of targets, so ask only once.
  set(system "${EVERPROF_TARGET};${CMAKE_CROSSCOMPILING}")
  string(MD5 key "${step};${options};${EVERPROF_PROFILE_USE};${system}")
  get_property(known GLOBAL PROPERTY EVERPROF_FLAGS_${key} SET)
  if(NOT known)
    if(EVERPROF_PROFILE_USE)
      _everprof_track_profile(profile "${EVERPROF_PROFILE_USE}")
      list(APPEND options --profile-use "${profile}")
    endif()
    _everprof_target(triple)
    if(triple)
      list(APPEND options --target "${triple}")
    endif()
    _everprof_run(flags --${step} ${options})
    # CMake's checks get no compile flags, so a stale profile may draw warnings.
    string(REGEX REPLACE "[ ,]-Wno-(backend-plugin|profile-instr-[a-z-]+)" "" flags "${flags}")
    set(form SHELL)
    if(flags MATCHES "^-include:") # They are not for the compiler driver.
      set(form LINKER:SHELL)
    endif()
    string(REPLACE ">" "$<ANGLE-R>" flags "${flags}")
    string(REPLACE "," "$<COMMA>" flags "${flags}")
    set_property(GLOBAL PROPERTY EVERPROF_FLAGS_${key} "${form}:${flags}")
  endif()
  get_property(flags GLOBAL PROPERTY EVERPROF_FLAGS_${key})
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_everprof_add_compile_flags target llvm)
  _everprof_flags(clang compile "${llvm}")
  _everprof_flags(nvcc nvcc "${llvm}")
  _everprof_track_plugin("${llvm}")
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
    "$<$<COMPILE_LANGUAGE:C,CXX>:${clang}>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${nvcc}>")
endfunction()

# `property` is LINK_OPTIONS, or INTERFACE_LINK_OPTIONS for what is not linked.
function(_everprof_add_link_flags target llvm property)
  _everprof_flags(flags link "${llvm}")
  get_property(in_check GLOBAL PROPERTY IN_TRY_COMPILE)
  if(in_check AND flags MATCHES "-fuse-ld=lld")
    # The runtime would leave a blank profile. lld still finds it, wherever it
    # stands on the command line, if the check links an instrumented library.
    string(REGEX REPLACE "-Wl[^ ]*--undefined=[^ ]*" "" flags "${flags}")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY ${property}
    "$<BUILD_INTERFACE:$<HOST_LINK:${flags}>>")

  # CMake puts the option for LINKER_TYPE after these, and libraries after that.
  string(REGEX MATCH "-fuse-ld=[a-z]+" linker "${flags}")
  if(linker AND property STREQUAL "LINK_OPTIONS")
    set_property(TARGET ${target} PROPERTY LINKER_TYPE)
  elseif(linker AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.29)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
      "$<BUILD_INTERFACE:${linker}>")
  endif()
endfunction()

# everprof_instrument(TARGET...)
#
# Instruments each target as the EVERPROF_* variables say. Whatever links a
# static or object library gets the runtime, and is not itself instrumented.
function(everprof_instrument)
  foreach(target IN LISTS ARGN)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "everprof_instrument: there is no target '${target}'; "
        "call it after add_library or add_executable.")
    endif()
    get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
    if(aliased)
      set(target ${aliased})
    endif()
    get_property(imported TARGET ${target} PROPERTY IMPORTED)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(imported OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
      message(FATAL_ERROR "everprof_instrument: this project does not compile "
        "'${target}'; name the targets that have the sources.")
    endif()

    get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
    _everprof_check_compilers(llvm "${folder}")
    _everprof_add_compile_flags(${target} "${llvm}")
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      _everprof_add_link_flags(${target} "${llvm}" INTERFACE_LINK_OPTIONS)
    else()
      _everprof_add_link_flags(${target} "${llvm}" LINK_OPTIONS)
    endif()
    _everprof_expect_no_precompiled_headers(${target})
  endforeach()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/tests.cmake")

cmake_policy(POP)
