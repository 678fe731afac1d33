cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80)
project(cuda CXX CUDA)

add_library(a SHARED kernel.cu host.cpp)
set_target_properties(a PROPERTIES PREFIX "" CUDA_SEPARABLE_COMPILATION ${SEPARABLE})
