# An ordinary Python package, which knows nothing of everprof.
#
#   wordcount --import--> _native --> libtally --> libwords

cmake_minimum_required(VERSION 3.20)
project(wordcount CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_INSTALL_RPATH "$ORIGIN")

add_library(words SHARED src/words.cpp)
add_library(tally SHARED src/tally.cpp)
target_link_libraries(tally PUBLIC words)

# In a release build, this strips the module.
pybind11_add_module(_native src/module.cpp)
target_link_libraries(_native PRIVATE tally)

install(TARGETS words tally _native DESTINATION wordcount)
