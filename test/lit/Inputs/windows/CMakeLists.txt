# Builds lib.c as a DLL and, where there is a C library, a C++ program.

cmake_minimum_required(VERSION 3.20)
project(windows C)

add_library(a SHARED ../lib.c)
target_compile_definitions(a PRIVATE NAME=a)
set_target_properties(a PROPERTIES PREFIX "")

if(MINGW)
  enable_language(CXX)
  file(WRITE "${CMAKE_BINARY_DIR}/main.cpp" [[
    #include <mutex>
    #include <thread>
    extern "C" void a();
    int main() { std::thread([] { static std::once_flag once; std::call_once(once, a); }).join(); }
  ]])
  add_executable(main "${CMAKE_BINARY_DIR}/main.cpp")
  target_link_libraries(main a -static)
else()
  target_sources(a PRIVATE entry.c)
  target_link_options(a PRIVATE LINKER:-entry:entry,-export:a)
endif()
