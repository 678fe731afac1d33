# One command serves the builds for all LLVM versions in a prefix, so what it
# must know about this one goes in a file.
set(abi "${PROJECT_SOURCE_DIR}/runtime/abi.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${abi}")
file(STRINGS "${abi}" definition REGEX "^#define EP_REGISTER ")
string(REGEX MATCH "__everprof_[a-z0-9_]+" register_prefix "${definition}")
ep_stage(settings.in ${EP_LLVM_DIR}/settings @ONLY)

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(tool_libraries IMPORTED_TARGET GLOBAL glib-2.0>=2.58 jansson sqlite3>=3.30 zlib)
endif()
if(NOT tool_libraries_FOUND)
  message(FATAL_ERROR "everprof needs pkg-config, and the development files of GLib, jansson, "
    "SQLite and zlib (on Debian: pkg-config libglib2.0-dev libjansson-dev libsqlite3-dev "
    "zlib1g-dev).")
endif()

# All that is below commands/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/tool/(commands|binary/llvm)/[^/]*$")
add_library(everprof_tool STATIC ${sources} ../runtime/format/format.c ../runtime/format/parse.c)
target_include_directories(everprof_tool PUBLIC . ../runtime)
target_link_libraries(everprof_tool PUBLIC everprof_common PkgConfig::tool_libraries
  ${CMAKE_DL_LIBS} -pthread)
target_compile_definitions(everprof_tool PUBLIC EP_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS commands/*.c)
add_executable(everprof ${sources})
target_link_libraries(everprof PRIVATE everprof_tool)
set(asset_folder "${CMAKE_CURRENT_SOURCE_DIR}/formats/html/assets")
file(GLOB assets "${asset_folder}/*")
set_source_files_properties(formats/html/assets.c PROPERTIES
  COMPILE_DEFINITIONS "ASSET_FOLDER=\"${asset_folder}\"" OBJECT_DEPENDS "${assets}")
set_target_properties(everprof PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${EP_STAGE}/bin>")
install(TARGETS everprof DESTINATION bin)
ep_stage(completion.bash share/bash-completion/completions/everprof COPYONLY)
ep_stage(everprof.1.in share/man/man1/everprof.1 @ONLY)

add_library(everprof_llvm MODULE binary/llvm/library.c)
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
install(TARGETS everprof_llvm DESTINATION ${EP_LLVM_DIR} COMPONENT llvm)
