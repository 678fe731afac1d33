# For EVERPROF_PER_TEST: has each of ctest's tests record under its own name.

# Has ctest read a script before any test. The script replaces add_test, and so
# reaches the tests that are discovered only then, as by gtest_discover_tests.
function(_everprof_record_per_test)
  get_property(prefix GLOBAL PROPERTY EVERPROF_PREFIX)
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/everprof-tests.cmake")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ctest.cmake.in" "${script}" @ONLY)

  # ctest can be started in any folder.
  get_property(noted GLOBAL PROPERTY EVERPROF_FOLDERS) # By the toolchain file.
  set(folders ${noted})
  if(NOT noted)
    set(folders "${CMAKE_SOURCE_DIR}")
  endif()
  while(folders)
    list(POP_FRONT folders folder)
    if(NOT noted)
      get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
      list(APPEND folders ${children})
    endif()
    get_property(scripts DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
    get_property(old_script DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILE)
    set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILE)
    set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES
      "${script}" ${old_script} ${scripts})
  endwhile()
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
