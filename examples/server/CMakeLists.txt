# A server of three modules, which knows nothing of everprof or of PGO.
# The script "train" beside this file takes it to an optimised build.

cmake_minimum_required(VERSION 3.20)
project(server C)

add_library(machine SHARED machine.c)
add_library(protocol SHARED protocol.c)
add_executable(server server.c)
target_link_libraries(protocol PRIVATE machine)
target_link_libraries(server PRIVATE protocol)
