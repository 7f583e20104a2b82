clast_component(runtime DEPENDS clast_model clast_options clast_spirv clast_support
  Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(clast_runtime PUBLIC CL_TARGET_OPENCL_VERSION=300)
