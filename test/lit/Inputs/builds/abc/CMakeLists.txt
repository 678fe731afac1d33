# A plain project.
cmake_minimum_required(VERSION 3.20)
project(abc C)

foreach(name a b c)
  add_library(${name} SHARED ../../lib.c)
  target_compile_definitions(${name} PRIVATE NAME=${name})
endforeach()
add_executable(main ../../abc_main.c)
target_link_libraries(main a b c)
install(TARGETS a)
