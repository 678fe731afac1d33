# One command serves the builds for all LLVM versions in a prefix, so what it
# must know about this one goes in a file.
set(abi "${PROJECT_SOURCE_DIR}/runtime/abi.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${abi}")
file(STRINGS "${abi}" definition REGEX "^#define EP_REGISTER ")
string(REGEX MATCH "__everprof_[a-z0-9_]+" register_prefix "${definition}")
ep_stage(settings.in ${EP_LLVM_DIR}/settings @ONLY)

add_executable(everprof flags.c installation.c main.c recipe.c target.c tool.c)
target_compile_definitions(everprof PRIVATE EP_VERSION="${PROJECT_VERSION}")
set_target_properties(everprof PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/bin>")
install(TARGETS everprof DESTINATION bin)
