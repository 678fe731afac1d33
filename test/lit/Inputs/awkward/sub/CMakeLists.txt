project(sub CXX)

file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/b.cpp" "extern \"C\" void b() {}\n")
add_library(shared SHARED "${CMAKE_CURRENT_BINARY_DIR}/b.cpp")
