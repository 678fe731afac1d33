# An ordinary project, which knows nothing of everprof.
#
#   run.py --ctypes--> engine --dlopen--> codec --dlopen--> words
#
# All three of those link to core.

cmake_minimum_required(VERSION 3.20)
project(libraries C CXX)

set(CMAKE_BUILD_RPATH "$ORIGIN")

add_library(core SHARED core.c)
add_library(engine SHARED engine.c)
add_library(codec MODULE codec.c)
add_library(words MODULE words.cpp)

foreach(library engine codec words)
  target_link_libraries(${library} PRIVATE core ${CMAKE_DL_LIBS})
endforeach()
