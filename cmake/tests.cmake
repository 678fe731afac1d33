# For EVERPROF_PER_TEST: has each of ctest's tests record under its own name, and each
# of the tests inside those.

include("${CMAKE_CURRENT_LIST_DIR}/adapters.cmake")

# Sets `result` to `folder` and all that have been added below it.
function(_everprof_list_source_folders result folder)
  set(all "${folder}")
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _everprof_list_source_folders(below "${child}")
    list(APPEND all ${below})
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# Has ctest read a script before any test. The script replaces add_test, and so
# reaches the tests that are discovered only then, as by gtest_discover_tests.
function(_everprof_record_per_test)
  get_property(prefix GLOBAL PROPERTY EVERPROF_PREFIX)
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/everprof-tests.cmake")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ctest.cmake.in" "${script}" @ONLY)

  # ctest can be started in any folder.
  get_property(folders GLOBAL PROPERTY EVERPROF_FOLDERS) # From the toolchain file.
  if(NOT folders)
    _everprof_list_source_folders(folders "${CMAKE_SOURCE_DIR}")
  endif()
  foreach(folder IN LISTS folders)
    _everprof_add_adapters("${folder}")
    get_property(scripts DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
    get_property(old_script DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILE)
    set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILE)
    set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES
      "${script}" ${old_script} ${scripts})
  endforeach()
endfunction()

get_property(_everprof_is_done GLOBAL PROPERTY EVERPROF_PER_TEST_DEFERRED)
get_property(_everprof_in_check GLOBAL PROPERTY IN_TRY_COMPILE)
if(EVERPROF_PER_TEST AND NOT _everprof_is_done AND NOT _everprof_in_check)
  set_property(GLOBAL PROPERTY EVERPROF_PER_TEST_DEFERRED TRUE)
  # The project may defer calls of its own that add tests; this goes after them.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
    CALL cmake_language DEFER CALL _everprof_record_per_test)
endif()
unset(_everprof_is_done)
unset(_everprof_in_check)
