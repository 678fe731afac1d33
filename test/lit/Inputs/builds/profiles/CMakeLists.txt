# Optimises each library with a profile of its own, from the folder PROFILES.
cmake_minimum_required(VERSION 3.20)
project(profiles C)

find_package(everprof REQUIRED)

foreach(name a b)
  add_library(${name} OBJECT ../../lib.c)
  target_compile_definitions(${name} PRIVATE NAME=${name})
  target_compile_options(${name} PRIVATE -emit-llvm)
  set(EVERPROF_PROFILE_USE "${PROFILES}/${name}.profdata")
  everprof_instrument(${name})
endforeach()
