# For the toolchain file: instruments every target, once the project has been read.

# The property SUBDIRECTORIES names source folders, and so cannot tell apart the
# two builds of one that is added twice. This notes each build folder instead, as
# CMake starts on a file there.
function(_everprof_note_folder variable access)
  if(NOT access STREQUAL "MODIFIED_ACCESS")
    return()
  endif()
  get_property(is_noted DIRECTORY PROPERTY EVERPROF_IS_NOTED)
  if(NOT is_noted)
    set_property(DIRECTORY PROPERTY EVERPROF_IS_NOTED TRUE)
    set_property(GLOBAL APPEND PROPERTY EVERPROF_FOLDERS "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
endfunction()

# A check (try_compile) gets only the link flags: it must leave no profile, but it
# may link an instrumented library.
function(_everprof_instrument_folder folder)
  get_property(in_check GLOBAL PROPERTY IN_TRY_COMPILE)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  set(llvm "${EVERPROF_LLVM}")
  if(NOT in_check)
    _everprof_check_compilers(llvm "${folder}")
  endif()
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(NOT in_check AND NOT type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
      _everprof_add_compile_flags(${target} "${llvm}")
    endif()
    if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
      _everprof_add_link_flags(${target} "${llvm}" LINK_OPTIONS)
    endif()
  endforeach()
endfunction()

function(_everprof_instrument_project)
  get_property(folders GLOBAL PROPERTY EVERPROF_FOLDERS)
  set(all_targets "")
  foreach(folder IN LISTS folders)
    _everprof_instrument_folder("${folder}")
    get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    list(APPEND all_targets ${targets})
  endforeach()
  _everprof_mention_precompiled_headers(${all_targets})
  _everprof_check_external_projects(${all_targets})
endfunction()

# The project may defer calls of its own that add targets; this goes after them.
function(_everprof_at_end)
  cmake_language(DEFER CALL _everprof_instrument_project)
endfunction()
