clast_component(frontend DEPENDS clast_ir)
target_link_libraries(clast_frontend PRIVATE clast_clang_archives)
clast_embed_file(clast_frontend openclBaseHeader
  ${CLAST_LLVM_ROOT}/lib/clang/22/include/opencl-c-base.h)
