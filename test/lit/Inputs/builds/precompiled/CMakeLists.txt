# Its sources rely on the precompiled header, which they do not include.
cmake_minimum_required(VERSION 3.20)
project(precompiled C)
enable_language(CXX)

add_compile_options(-Wall -Wextra -Werror)
add_executable(first main.c)
if(PACKAGE)
  find_package(everprof REQUIRED)
  everprof_instrument(first)
endif()
target_precompile_headers(first PRIVATE sign.h <stdlib.h>)

add_executable(second main.c)
target_precompile_headers(second REUSE_FROM first)

configure_file(main.c main.cpp COPYONLY)
add_executable(third "${CMAKE_BINARY_DIR}/main.cpp")
target_precompile_headers(third PRIVATE sign.h <stdlib.h>)
