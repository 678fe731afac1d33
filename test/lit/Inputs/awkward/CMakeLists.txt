# A project that does all it can to lose everprof's flags.
cmake_minimum_required(VERSION 3.5)
project(awkward C ASM)

set(CMAKE_C_FLAGS "-Werror -Wall")
set(CMAKE_SHARED_LINKER_FLAGS "-Wl,-z,defs -fuse-ld=gold")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(inputs "${CMAKE_SOURCE_DIR}/..")

include(CheckCSourceRuns)
include(CheckFunctionExists)
check_c_source_runs("int main(void) { return 0; }" RUNS)
check_function_exists(puts HAS_PUTS)
check_function_exists(no_such_function HAS_NONSENSE)
if(NOT RUNS OR NOT HAS_PUTS OR HAS_NONSENSE)
  message(FATAL_ERROR "a check gave the wrong answer")
endif()

file(WRITE "${CMAKE_BINARY_DIR}/plain.s" ".section .note.GNU-stack,\"\",%progbits\n")
configure_file("${CMAKE_BINARY_DIR}/plain.s" preprocessed.S COPYONLY)

add_library(a STATIC ${inputs}/lib.c "${CMAKE_BINARY_DIR}/plain.s")
set_target_properties(a PROPERTIES COMPILE_OPTIONS -DNAME=a)

add_subdirectory(sub)

add_library(c OBJECT ${inputs}/lib.c)
target_compile_definitions(c PRIVATE NAME=c)
add_library(headers INTERFACE)
add_custom_target(nothing)

add_executable(main ${inputs}/abc_main.c $<TARGET_OBJECTS:c>
  "${CMAKE_BINARY_DIR}/preprocessed.S")
set_target_properties(main PROPERTIES LINK_OPTIONS -Wl,--gc-sections)
target_link_libraries(main a shared headers)

function(add_late_module)
  add_library(d MODULE ${inputs}/lib.c)
  target_compile_definitions(d PRIVATE NAME=d)
  set_target_properties(d PROPERTIES PREFIX "")
endfunction()
cmake_language(DEFER CALL add_late_module)

install(TARGETS a shared EXPORT awkward DESTINATION lib)
install(EXPORT awkward DESTINATION lib)
