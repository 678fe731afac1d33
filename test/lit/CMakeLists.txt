find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_program(EVERPROF_LIT NAMES lit lit.py llvm-lit REQUIRED
  HINTS /usr/lib/llvm-19/build/utils/lit "${LLVM_TOOLS_BINARY_DIR}")
find_program(EVERPROF_FILECHECK NAMES FileCheck FileCheck-19 REQUIRED
  HINTS "${LLVM_TOOLS_BINARY_DIR}" /usr/lib/llvm-19/bin)

# Programs that the tests share. None is instrumented.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
add_library(drive_object OBJECT Inputs/drive.c Inputs/drive_posix.c)
target_include_directories(drive_object PRIVATE ../../runtime/include)
set_target_properties(drive_object PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(drive $<TARGET_OBJECTS:drive_object>)
target_link_libraries(drive ${CMAKE_DL_LIBS})

add_executable(drive-api $<TARGET_OBJECTS:drive_object>)
target_link_libraries(drive-api ${CMAKE_DL_LIBS}
  -Wl,--undefined=__llvm_profile_runtime everprof_runtime)

add_executable(inject Inputs/inject.c)

add_executable(recode Inputs/recode.c)
target_link_libraries(recode everprof_common)

configure_file(lit.site.cfg.in lit.site.cfg @ONLY)
add_test(NAME lit COMMAND Python3::Interpreter "${EVERPROF_LIT}" -v
  --show-unsupported "${CMAKE_CURRENT_BINARY_DIR}")
