cmake_minimum_required(VERSION 3.20)
project(shapes C CXX)
enable_testing()
add_library(shapes SHARED shapes.c)

find_package(GTest REQUIRED)
add_library(helpers INTERFACE)
target_link_libraries(helpers INTERFACE shapes GTest::gtest_main)
add_executable(by_gtest by_gtest.cpp)
target_link_libraries(by_gtest helpers)

find_package(Catch2 REQUIRED)
add_executable(by_catch2 by_catch2.cpp)
target_link_libraries(by_catch2 shapes Catch2::Catch2WithMain)

find_package(doctest REQUIRED)
add_executable(by_doctest by_doctest.cpp)
target_link_libraries(by_doctest shapes doctest::doctest)

# It has the header, but not what an adapter would need to link.
add_executable(no_tests no_tests.cpp)
target_link_libraries(no_tests doctest::doctest)

foreach(name gtest catch2 doctest)
  add_test(NAME "all (${name})" COMMAND by_${name})
endforeach()
