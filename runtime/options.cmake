# Sets `result` to the options with which a compiler builds the runtime for a
# target. It is linked into other people's code, so it must need no support
# there, and take no property away.
function(ep_runtime_options result target compiler version)
  set(options -std=c11 -O2 -ffreestanding -fno-lto -fno-sanitize=all)
  if(compiler STREQUAL "Clang") # It may be part of an instrumented project.
    list(APPEND options -fno-profile-instr-generate -fno-profile-generate -fno-coverage-mapping)
  endif()
  if(EVERPROF_TESTS)
    list(APPEND options -DEP_ASSERTIONS)
  endif()
  if(target MATCHES "[Ww]indows|mingw")
    list(APPEND options -fno-stack-protector -fasynchronous-unwind-tables)
  else()
    # Binding a function at its first call would take kilobytes of the caller's stack.
    list(APPEND options -D_GNU_SOURCE -fPIC -fno-plt -fasynchronous-unwind-tables)
  endif()

  if(target MATCHES "^aarch64")
    list(APPEND options -mbranch-protection=standard)
    # BOLT may split the runtime's functions too; see docs/bolt.md.
    if(compiler STREQUAL "GNU")
      list(APPEND options -ffixed-x16)
    elseif(version VERSION_GREATER_EQUAL 16)
      list(APPEND options -mllvm -reserve-regs-for-regalloc=X16)
    endif()
  endif()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()
