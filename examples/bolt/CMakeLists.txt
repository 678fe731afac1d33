# A JavaScript server made of Debian's Duktape (duktape-dev), which is large
# enough for layout to matter. The script "optimise" beside this file takes it
# through PGO and BOLT.

cmake_minimum_required(VERSION 3.20)
project(script-server C)

# Clang does not instrument what it finds in a system folder, so this is a copy.
find_path(DUKTAPE duktape.c PATHS /usr/share/duktape REQUIRED)
file(COPY "${DUKTAPE}/" DESTINATION duktape)

add_executable(server server.c "${CMAKE_BINARY_DIR}/duktape/duktape.c")
target_include_directories(server PRIVATE "${CMAKE_BINARY_DIR}/duktape")
target_link_libraries(server PRIVATE m)
