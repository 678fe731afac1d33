# For everprof's own build: `cpack` makes a .deb and a .tar.gz for this LLVM.

set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Coverage and PGO profiles that survive a kill")
set(CPACK_PACKAGE_DESCRIPTION
  "A plugin for clang ${llvm} and a runtime that keep a program's counts in its
profile as it runs, and a command that goes from a test run to a report.")
set(CPACK_PACKAGE_CONTACT "The everprof developers")
set(CPACK_PACKAGE_FILE_NAME "everprof-${PROJECT_VERSION}-llvm${llvm}-${EP_TARGET}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_VERSION "${PROJECT_VERSION}+llvm${llvm}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${llvm}, lld-${llvm}, llvm-${llvm}, libc6, libglib2.0-0, libinih1, libjansson4"
  "libsqlite3-0, libstdc++6, libxml2, zlib1g")
list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, git, libclang-rt-${llvm}-dev")
include(CPack)
