# Keeps what target_precompile_headers names in a coverage report. Two things would
# lose it:
#
# - CMake marks the headers as system headers, for which clang maps no code.
# - Of a header that is precompiled, clang leaves out the functions that are never
#   used, and takes comments and `#if 0` blocks for code.
#
# So with the toolchain file, each source includes the text of the headers instead,
# with their warnings still off.

# Sets `result` to whether precompiled headers are to be included as text.
function(_everprof_wants_headers_as_text result)
  string(TOLOWER "${EVERPROF_MODE}" mode)
  set(${result} FALSE PARENT_SCOPE)
  if(mode MATCHES "^(coverage)?$" AND NOT EVERPROF_PROFILE_USE AND NOT EVERPROF_KEEP_PCH)
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Overrides, in the caller's parent scope, what CMake has set for the compilers.
macro(_everprof_include_precompiled_headers_as_text)
  set(CMAKE_PCH_PROLOGUE
    "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\""
    PARENT_SCOPE)
  set(CMAKE_PCH_EPILOGUE "#pragma clang diagnostic pop" PARENT_SCOPE)
  foreach(language C CXX)
    set(CMAKE_${language}_COMPILE_OPTIONS_USE_PCH -Xclang -include -Xclang <PCH_HEADER>
      PARENT_SCOPE)
  endforeach()
endmacro()

# Says why the build is slower, if one of the targets is affected.
function(_everprof_mention_precompiled_headers)
  _everprof_wants_headers_as_text(wants_text)
  foreach(target IN LISTS ARGN)
    get_property(own TARGET ${target} PROPERTY PRECOMPILE_HEADERS)
    get_property(passed_on TARGET ${target} PROPERTY INTERFACE_PRECOMPILE_HEADERS)
    if(wants_text AND (own OR passed_on))
      message(STATUS "everprof: precompiled headers are included as text, so that reports "
        "have their code; if none is yours, -DEVERPROF_KEEP_PCH=ON builds faster")
      return()
    endif()
  endforeach()
endfunction()

function(_everprof_warn_of_precompiled_headers target)
  get_property(own TARGET ${target} PROPERTY PRECOMPILE_HEADERS)
  get_property(reused TARGET ${target} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM)
  get_property(is_disabled TARGET ${target} PROPERTY DISABLE_PRECOMPILE_HEADERS)
  if((own OR reused) AND NOT is_disabled)
    message(WARNING
      "everprof: reports will lack the code in the precompiled headers of '${target}'. "
      "Configure with everprof's toolchain file, or with "
      "-DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON. If none of that code is yours, "
      "-DEVERPROF_KEEP_PCH=ON ends this warning.")
  endif()
endfunction()

# For everprof_instrument, which must leave the folder's other targets as they are,
# and so can only warn. The headers may be named after that call.
function(_everprof_expect_no_precompiled_headers target)
  _everprof_wants_headers_as_text(wants_text)
  if(wants_text AND NOT COMMAND _everprof_instrument_project)
    cmake_language(EVAL CODE
      "cmake_language(DEFER CALL _everprof_warn_of_precompiled_headers [[${target}]])")
  endif()
endfunction()
