cmake_minimum_required(VERSION 3.20)
project(package C)

find_package(everprof 0.1 REQUIRED)

foreach(library a:STATIC b:SHARED c:SHARED)
  string(REPLACE ":" ";" library ${library})
  list(POP_FRONT library name)
  add_library(x${name} ${library} ../lib.c)
  target_compile_definitions(x${name} PRIVATE NAME=${name})
endforeach()
add_library(other::b ALIAS xb)

add_executable(main ../abc_main.c)
target_compile_options(main PRIVATE -include everprof.h)
target_link_libraries(main xa xb xc everprof::headers)

everprof_instrument(xa other::b ${ALSO})
