# For the toolchain file: warns of each ExternalProject that will not be built as
# this project is, and writes a toolchain file that would see to that. It is not
# applied unasked, since it would change the compiler of someone else's code.

# Sets `result` to the names of the EVERPROF_* variables that the user has set.
function(_everprof_chosen_variables result)
  get_property(choices GLOBAL PROPERTY EVERPROF_CHOICES)
  set(variables "")
  foreach(choice IN LISTS choices ITEMS DIR PROFILE_USE BOLT_SAFE TARGET KEEP_PCH MCDC)
    if(NOT "${EVERPROF_${choice}}" STREQUAL "")
      list(APPEND variables EVERPROF_${choice})
    endif()
  endforeach()
  set(${result} "${variables}" PARENT_SCOPE)
endfunction()

function(_everprof_write_toolchain_file path)
  _everprof_absolute_paths()
  _everprof_chosen_variables(variables)
  set(text "# Written by everprof: builds another project with the choices of this one.\n")
  foreach(variable IN LISTS variables ITEMS EVERPROF_LLVM)
    string(APPEND text "set(${variable} [==[${${variable}}]==])\n")
  endforeach()
  string(APPEND text "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/toolchain.cmake]==])\n")
  # Unlike file(WRITE), this leaves a file alone that would not change.
  file(CONFIGURE OUTPUT "${path}" CONTENT "@text@" @ONLY)
endfunction()

# Sets `result` to whether an ExternalProject builds something, and shows no sign
# of getting our flags.
function(_everprof_is_left_out result target)
  set(${result} FALSE PARENT_SCOPE)
  set(arguments "")
  foreach(name CMAKE_ARGS CMAKE_CACHE_ARGS CMAKE_CACHE_DEFAULT_ARGS CONFIGURE_COMMAND BUILD_COMMAND)
    get_property(has_${name} TARGET ${target} PROPERTY _EP_${name} SET)
    get_property(value TARGET ${target} PROPERTY _EP_${name})
    string(APPEND arguments " ${value}")
  endforeach()
  if(has_CONFIGURE_COMMAND AND has_BUILD_COMMAND AND arguments MATCHES "^ *$")
    return() # It only downloads.
  endif()
  if(NOT has_CONFIGURE_COMMAND AND NOT arguments MATCHES "CMAKE_TOOLCHAIN_FILE")
    string(APPEND arguments " $ENV{CMAKE_TOOLCHAIN_FILE}")
  endif()
  if(arguments MATCHES "everprof-toolchain\\.cmake|everprof flags|-fpass-plugin=|-fprofile-use=")
    return()
  endif()

  # The project's own toolchain file will do, if the choices go with it.
  _everprof_chosen_variables(variables)
  foreach(needed IN LISTS variables CMAKE_TOOLCHAIN_FILE)
    string(FIND "${arguments}" "${needed}" at)
    if(at EQUAL -1)
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(_everprof_check_external_projects)
  set(file "${CMAKE_BINARY_DIR}/everprof-toolchain.cmake")
  set(has_any FALSE)
  set(left_out "")
  foreach(target IN LISTS ARGN)
    get_property(is_external TARGET ${target} PROPERTY _EP_IS_EXTERNAL_PROJECT)
    if(is_external)
      set(has_any TRUE)
      _everprof_is_left_out(is_left_out ${target})
      if(is_left_out AND NOT target IN_LIST EVERPROF_IGNORE_EXTERNAL)
        list(APPEND left_out ${target})
      endif()
    endif()
  endforeach()
  if(has_any)
    _everprof_write_toolchain_file("${file}")
  endif()
  string(TOLOWER "${EVERPROF_MODE}" mode)
  if(left_out AND (EVERPROF_PROFILE_USE OR NOT mode STREQUAL "none"))
    message(WARNING
      "everprof: an ExternalProject is a build of its own, and these do not get the flags "
      "of this one: ${left_out}. For one that CMake builds, set CMAKE_TOOLCHAIN_FILE to "
      "'${file}', in its CMAKE_ARGS or in the environment of the first build. Give any "
      "other the output of 'everprof flags'. To leave some out without this warning, list "
      "them in EVERPROF_IGNORE_EXTERNAL.")
  endif()
endfunction()
