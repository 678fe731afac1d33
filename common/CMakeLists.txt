file(GLOB sources CONFIGURE_DEPENDS *.c mapping/*.c)
add_library(everprof_common STATIC ${sources})
target_compile_definitions(everprof_common PRIVATE _GNU_SOURCE)
find_package(ZLIB REQUIRED)
target_link_libraries(everprof_common PUBLIC ZLIB::ZLIB)
target_include_directories(everprof_common PUBLIC .)
set_target_properties(everprof_common PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
