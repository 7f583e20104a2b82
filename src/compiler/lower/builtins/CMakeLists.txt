clast_component(builtins USES_LLVM EXCEPT library/pack.cpp DEPENDS clast_ir)

# The packer runs during the build, and is no part of the compiler.
add_executable(clast_pack_library library/pack.cpp)
target_link_libraries(clast_pack_library PRIVATE clast_ir clast_llvm_archives)
set_target_properties(clast_pack_library PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_program(CLAST_CLANG clang PATHS ${CLAST_LLVM_ROOT}/bin NO_DEFAULT_PATH REQUIRED)
# This build of libclc calls nothing but LLVM's generic intrinsics.
find_file(CLAST_LIBCLC nvptx64--.bc PATHS /usr/lib/clc REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS library/*.cl)
# Without -no-implicit-float, a mask of the sign bit becomes a fabs, which may flush denormals.
foreach(bits 32 64)
  set(part ${CMAKE_CURRENT_BINARY_DIR}/library${bits}.bc)
  add_custom_command(OUTPUT ${part}
    COMMAND ${CLAST_CLANG} --target=spir64 -cl-std=CL1.2 -DBITS=${bits} -O2 -Wall -Werror
      -fno-vectorize -fno-slp-vectorize -fno-jump-tables -Xclang -no-implicit-float -emit-llvm -c
      ${CMAKE_CURRENT_SOURCE_DIR}/library/library.cl -o ${part}
    DEPENDS ${library_sources} VERBATIM)
  list(APPEND parts ${part})
endforeach()

set(library ${CMAKE_CURRENT_BINARY_DIR}/library.bin)
add_custom_command(OUTPUT ${library}
  COMMAND clast_pack_library ${library} ${CLAST_LIBCLC} ${parts}
  DEPENDS clast_pack_library ${CLAST_LIBCLC} ${parts} VERBATIM)
clast_embed_file(clast_builtins clast_builtin_library ${library})
