add_library(everprof_runtime STATIC everprof.c)

# It is linked into other people's code, so it takes nothing from the flags of
# this build that would need support there.
target_compile_options(everprof_runtime PRIVATE -O2 -fno-lto -fno-sanitize=all)
set_target_properties(everprof_runtime PROPERTIES
  OUTPUT_NAME everprof POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/${EP_LLVM_DIR}/${EP_TARGET}>")
install(TARGETS everprof_runtime DESTINATION ${EP_LLVM_DIR}/${EP_TARGET})

ep_stage(include/everprof.h include/everprof.h COPYONLY)
ep_stage(pages.ld ${EP_LLVM_DIR}/pages.ld COPYONLY)
