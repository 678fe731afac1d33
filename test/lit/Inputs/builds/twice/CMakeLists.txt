# Builds one source folder, and the one inside it, three times.
cmake_minimum_required(VERSION 3.20)
project(twice C)
enable_testing()

foreach(name a b c)
  add_subdirectory(variant ${name})
endforeach()
add_executable(main ../../abc_main.c)
target_link_libraries(main a b c)
