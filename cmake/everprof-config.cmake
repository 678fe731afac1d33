# find_package(everprof) provides everprof_instrument(TARGET...), and the target
# everprof::headers for code that includes everprof.h.

include("${CMAKE_CURRENT_LIST_DIR}/instrument.cmake")

if(CMAKE_STRIP)
  _everprof_strip_program(CMAKE_STRIP)
endif()

if(NOT TARGET everprof::headers)
  get_property(_everprof_prefix GLOBAL PROPERTY EVERPROF_PREFIX)
  add_library(everprof::headers INTERFACE IMPORTED)
  set_property(TARGET everprof::headers
    PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${_everprof_prefix}/include")
  unset(_everprof_prefix)
endif()
