# One command serves the builds for all LLVM versions in a prefix, so what it
# must know about this one goes in a file.
set(abi "${PROJECT_SOURCE_DIR}/runtime/abi.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${abi}")
file(STRINGS "${abi}" definition REGEX "^#define EP_REGISTER ")
string(REGEX MATCH "__everprof_[a-z0-9_]+" register_prefix "${definition}")
ep_stage(settings.in ${EP_LLVM_DIR}/settings @ONLY)

find_package(ZLIB)
if(NOT ZLIB_FOUND)
  message(FATAL_ERROR "everprof needs zlib's development files (on Debian, zlib1g-dev).")
endif()

set(from_runtime format/format.c format/parse.c)
list(TRANSFORM from_runtime PREPEND ../runtime/)
add_executable(everprof ${from_runtime}
  bolt_check.c check.c doctor.c flags.c main.c repair.c report.c run.c status.c
  files.c installation.c output.c recipe.c scratch.c subprocess.c target.c tool.c
  binary/archive.c binary/facts.c binary/lines.c binary/linkage.c binary/object.c
  binary/search.c binary/verdict.c
  bolt/code.c bolt/instruction.c bolt/liveness.c bolt/stubs.c
  profile/contents.c profile/modules.c profile/pieces.c profile/places.c
  profile/reader.c
  report/collect.c report/locate.c report/merge.c report/options.c report/render.c)
target_include_directories(everprof PRIVATE ../runtime)
target_link_libraries(everprof PRIVATE everprof_mapping ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_definitions(everprof PRIVATE EP_VERSION="${PROJECT_VERSION}")
set_target_properties(everprof PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/bin>")
install(TARGETS everprof DESTINATION bin)
ep_stage(everprof.1.in share/man/man1/everprof.1 @ONLY)

add_library(everprof_llvm MODULE llvm/library.c)
target_include_directories(everprof_llvm SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
set(components BitReader Object MCDisassembler)
if("AArch64" IN_LIST LLVM_TARGETS_TO_BUILD)
  target_compile_definitions(everprof_llvm PRIVATE HAS_AARCH64)
  list(APPEND components AArch64Desc AArch64Disassembler AArch64Info)
endif()
set(libraries LLVM)
if(NOT TARGET LLVM)
  llvm_map_components_to_libnames(libraries ${components})
endif()
target_link_libraries(everprof_llvm PRIVATE ${libraries})
set_target_properties(everprof_llvm PROPERTIES
  PREFIX "" OUTPUT_NAME binaries C_VISIBILITY_PRESET hidden
  INSTALL_RPATH "${LLVM_LIBRARY_DIR}" BUILD_WITH_INSTALL_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/${EP_LLVM_DIR}>")
install(TARGETS everprof_llvm DESTINATION ${EP_LLVM_DIR})
