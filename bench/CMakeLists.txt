find_package(OpenCL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clast-bench ${sources})
target_compile_definitions(clast-bench PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clast-bench PRIVATE clast_options OpenCL::OpenCL)
target_link_options(clast-bench PRIVATE -static-libstdc++ -static-libgcc)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
foreach(kernel IN LISTS kernels)
  cmake_path(GET kernel STEM name)
  clast_embed_file(clast-bench ${name}_source ${kernel})
endforeach()

clast_driver_test(bench COMMAND clast-bench --quick --repeat=1 --driver=Clast)
