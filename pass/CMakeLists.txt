file(GLOB_RECURSE sources CONFIGURE_DEPENDS early/*.c ir/*.c late/*.c pgo/*.c)
add_library(everprof_pass MODULE ${sources} host/check.c pipeline.c plugin.cpp)

separate_arguments(llvm_definitions UNIX_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(everprof_pass PRIVATE ${llvm_definitions}
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
target_compile_definitions(everprof_pass PRIVATE EP_VERSION="${PROJECT_VERSION}"
  $<$<BOOL:${EVERPROF_TESTS}>:EP_ASSERTIONS>)
target_include_directories(everprof_pass PRIVATE . ../runtime)
target_include_directories(everprof_pass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# LLVM's symbols come from the program that loads the plugin. Linking a second
# copy of LLVM would register every option twice.
include(host/c_api.cmake)
ep_extract_c_api(c_api)
find_package(ZLIB REQUIRED)
target_link_libraries(everprof_pass PRIVATE everprof_common ZLIB::ZLIB ${c_api} ${CMAKE_DL_LIBS})

# host/check.c walks the symbols by the older hash table, which has their number.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/host/exports.map")
target_link_options(everprof_pass PRIVATE
  LINKER:--gc-sections LINKER:--hash-style=both "LINKER:--version-script=${exports}")
add_executable(weaken_imports host/weaken_imports.c)
add_custom_command(TARGET everprof_pass POST_BUILD
  COMMAND weaken_imports $<TARGET_FILE:everprof_pass> VERBATIM)

set_target_properties(everprof_pass PROPERTIES
  PREFIX "" OUTPUT_NAME everprof LINK_DEPENDS "${exports}"
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/${EP_LLVM_DIR}>")
install(TARGETS everprof_pass DESTINATION ${EP_LLVM_DIR} COMPONENT llvm)
