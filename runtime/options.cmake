# Sets `result` to the options that compile the runtime for a system. It is
# linked into other people's code, so it must need no support there.
function(ep_runtime_options result system)
  set(options -std=c11 -O2 -fno-lto -fno-sanitize=all)
  if(system MATCHES "Windows|windows|mingw")
    list(APPEND options -ffreestanding -fno-stack-protector)
  else()
    list(APPEND options -D_GNU_SOURCE -fPIC)
  endif()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()
