# Sets `result` to the objects of LLVM's C API that a statically linked clang
# lacks, since it never calls them. They are thin wrappers of the C++ API and
# keep no state that we use, so the plugin can have a copy of its own.
function(ep_extract_c_api result)
  set(objects "")
  foreach(component Core Target)
    set(archive "${LLVM_LIBRARY_DIR}/libLLVM${component}.a")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${component}.cpp.o")
    if(EXISTS "${archive}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${archive}")
    endif()
    execute_process(COMMAND "${CMAKE_AR}" p "${archive}" ${component}.cpp.o
      OUTPUT_FILE "${object}.new" ERROR_QUIET)
    # An unchanged object keeps its time, and causes no new link.
    execute_process(COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${object}.new" "${object}")
    list(APPEND objects "${object}")
  endforeach()

  # The archives may be missing, or hold bitcode that this linker cannot read.
  set(probe "${CMAKE_CURRENT_BINARY_DIR}/probe.cpp")
  file(WRITE "${probe}" [[
    extern "C" __attribute__((visibility("hidden"))) void LLVMGetTarget(), LLVMPointerSize();
    int main() { LLVMGetTarget(); LLVMPointerSize(); }]])
  try_compile(can_link "${CMAKE_CURRENT_BINARY_DIR}/probe" "${probe}"
    LINK_OPTIONS -shared LINK_LIBRARIES ${objects})
  if(NOT can_link)
    message(WARNING "everprof: cannot link libLLVMCore.a and libLLVMTarget.a of "
      "${LLVM_LIBRARY_DIR}, so the plugin will not work in a statically linked clang. For "
      "that, install LLVM's static libraries; if they hold bitcode, build everprof with that "
      "LLVM's clang and LDFLAGS=-fuse-ld=lld.")
    set(objects "")
  endif()
  set(${result} "${objects}" PARENT_SCOPE)
endfunction()
