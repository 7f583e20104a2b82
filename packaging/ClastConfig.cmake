# Gives the library Clast::Clast, the command Clast::Compiler and the function clast_add_kernels.
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "Clast's package needs CMake 3.20")
endif()
cmake_policy(VERSION 3.20)
include("${CMAKE_CURRENT_LIST_DIR}/ClastTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClastKernels.cmake")
