find_package(OpenCL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clast-bench ${sources})
target_compile_definitions(clast-bench PRIVATE CL_TARGET_OPENCL_VERSION=210 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(clast-bench PRIVATE clast_options OpenCL::OpenCL)
target_link_options(clast-bench PRIVATE -static-libstdc++ -static-libgcc)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
foreach(kernel IN LISTS kernels)
  cmake_path(GET kernel STEM name)
  clast_embed_file(clast-bench ${name}_source ${kernel})
endforeach()

# OpenCL C has no matrices, so this one comes as SPIR-V.
file(GLOB matrix_sources CONFIGURE_DEPENDS kernels/matrices/*)
set(matrix_module ${CMAKE_CURRENT_BINARY_DIR}/gemm_half.spv)
add_custom_command(OUTPUT ${matrix_module}
  COMMAND clast --target=opencl -cl-std=CL3.0 --spirv-ext=+SPV_KHR_cooperative_matrix
    ${matrix_sources} -o ${matrix_module}
  DEPENDS clast ${matrix_sources})
clast_embed_file(clast-bench gemm_half_module ${matrix_module})

clast_driver_test(bench COMMAND clast-bench --quick --repeat=1 --driver=Clast)
