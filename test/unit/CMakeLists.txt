find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# The parts of the runtime up to file/, as separate objects.
file(GLOB parts CONFIGURE_DEPENDS ../../runtime/base/*.c ../../runtime/format/*.c
  ../../runtime/os/*.c ../../runtime/profile/*.c ../../runtime/file/*.c)
foreach(part environment error file lock memory path process stream)
  list(APPEND parts ../../runtime/os/linux/${part}.c)
endforeach()
add_library(unit_support STATIC ${parts} support.c)
target_include_directories(unit_support PUBLIC ../../runtime)
target_include_directories(unit_support SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_definitions(unit_support PUBLIC EP_ASSERTIONS)
target_link_libraries(unit_support PUBLIC PkgConfig::cmocka z)
target_compile_options(unit_support PUBLIC -O1 -g -fsanitize=address,undefined
  -fno-sanitize-recover=all)
target_link_options(unit_support PUBLIC -fsanitize=address,undefined)

foreach(subject counts flow format lane mapping pattern)
  add_executable(${subject}_test ${subject}_test.c)
  target_link_libraries(${subject}_test unit_support)
  add_test(NAME ${subject} COMMAND ${subject}_test)
endforeach()

# The library itself is built without the sanitizers.
get_target_property(codec everprof_common SOURCES)
target_sources(mapping_test PRIVATE ${codec})
target_include_directories(mapping_test PRIVATE ../../common)

file(GLOB flow CONFIGURE_DEPENDS ../../pass/early/lines/flow/*.c)
target_sources(flow_test PRIVATE ${flow} ${codec})
target_include_directories(flow_test PRIVATE ../../common ../../pass/early/lines)

add_executable(tool_test tool_test.c)
target_link_libraries(tool_test everprof_tool PkgConfig::cmocka)
add_test(NAME tool COMMAND tool_test)
