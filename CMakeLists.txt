cmake_minimum_required(VERSION 3.25)

# The built-in library needs Clang 22, and the C++ relies on it too.
if(NOT DEFINED CMAKE_CXX_COMPILER)
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()

project(Clast VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "OpenCL C and LLVM IR to SPIR-V, with an OpenCL driver for Vulkan devices")

option(CLAST_BUILD_TESTS "Build the tests, tools and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CLAST_SANITIZE "Compile with ASan and UBSan" OFF)
option(CLAST_FUZZ "Compile for libFuzzer, ASan and UBSan, and add the target fuzzers" OFF)

include(cmake/Settings.cmake)
include(cmake/Components.cmake)
include(cmake/ClastKernels.cmake)

add_subdirectory(src)
add_subdirectory(packaging)
if(CLAST_BUILD_TESTS)
  enable_testing()
  include(cmake/Testing.cmake)
  clast_add_subdirectories(${PROJECT_SOURCE_DIR}/tools)
  clast_add_subdirectories(${PROJECT_SOURCE_DIR}/tests)
  add_subdirectory(bench)
  add_subdirectory(examples/vulkan_host)
  add_subdirectory(examples/shared_buffer)
  clast_driver_test(examples/shared-buffer COMMAND shared-buffer)
elseif(CLAST_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
