find_package(OpenCL REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(clast-random ${sources})
target_include_directories(clast-random PRIVATE .)
target_compile_definitions(clast-random PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clast-random PRIVATE clast_support OpenCL::OpenCL)
# The files are small and include the same standard headers.
target_precompile_headers(clast-random PRIVATE <algorithm> <functional> <map> <memory> <string>)

clast_driver_test(random COMMAND clast-random --count=60)
clast_driver_test(csmith COMMAND clast-random --csmith=${CMAKE_CURRENT_BINARY_DIR}/csmith-programs
  --count=8)
