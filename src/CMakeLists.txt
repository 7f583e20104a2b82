# Each folder uses only those before it.
foreach(folder
    support spirv model options
    compiler/ir
    compiler/import/opencl_c compiler/import/llvm_ir compiler/import/spirv
    compiler/lower/builtins compiler/lower/transforms compiler/lower/vulkan compiler/lower/kernel
    compiler/emit compiler/pipeline
    runtime
    apps/library apps/compat apps/cli apps/opencl)
  add_subdirectory(${folder})
endforeach()
