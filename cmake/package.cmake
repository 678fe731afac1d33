# For everprof's own build: `cpack` makes a .tar.gz for this LLVM, and two .deb files.
# everprof-N has the plugin and runtimes, and can be installed beside those for other
# LLVMs. everprof has the command and all else that they share.

set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Coverage and PGO profiles that survive a kill")
set(CPACK_PACKAGE_CONTACT "The everprof developers")
set(CPACK_PACKAGE_FILE_NAME "everprof-${PROJECT_VERSION}-llvm${llvm}-${EP_TARGET}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME everprof)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION
  "The command, which goes from a test run to a report, and the files for CMake and
Bazel. It needs the package everprof-N for the version of clang in use.")
set(CPACK_DEBIAN_COMMAND_PACKAGE_DEPENDS
  "libc6, libglib2.0-0, libjansson4, libsqlite3-0, universal-ctags, zlib1g")
set(CPACK_DEBIAN_COMMAND_PACKAGE_RECOMMENDS "cmake, git")

set(CPACK_DEBIAN_LLVM_PACKAGE_NAME everprof-${llvm})
set(CPACK_DEBIAN_LLVM_DESCRIPTION
  "A plugin for clang ${llvm} and a runtime that keep a program's counts in its
profile as it runs.")
set(CPACK_DEBIAN_LLVM_PACKAGE_DEPENDS
  "everprof (= ${PROJECT_VERSION}), clang-${llvm}, lld-${llvm}, llvm-${llvm}, libc6, libstdc++6, zlib1g")
set(CPACK_DEBIAN_LLVM_PACKAGE_RECOMMENDS "libclang-rt-${llvm}-dev")
include(CPack)
