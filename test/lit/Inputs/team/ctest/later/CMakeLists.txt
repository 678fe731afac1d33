# As gtest_discover_tests does it.
file(GENERATE OUTPUT found.cmake CONTENT "add_test(found \"$<TARGET_FILE:shapes>\" triangle)\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/found.cmake")
