file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(clast ${sources})
add_executable(Clast::Compiler ALIAS clast)
target_compile_definitions(clast PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_precompile_headers(clast PRIVATE ${CLAST_STANDARD_HEADERS})

# Each shared library and each relocation adds to the time that every compile takes. These archives
# come first, so that the shared libraries that LLVM names are not needed.
foreach(name png z zstd)
  find_library(${name}_archive lib${name}.a REQUIRED)
  target_link_libraries(clast PRIVATE ${${name}_archive})
endforeach()
target_link_libraries(clast PRIVATE clast_compat clast_runtime)
set_target_properties(clast PROPERTIES POSITION_INDEPENDENT_CODE OFF EXPORT_NAME Compiler)
target_link_options(clast PRIVATE -no-pie -static-libstdc++ -static-libgcc -Wl,--as-needed)
# Aligned like this, Linux can map the code with huge pages, which spares a small compile many
# page faults.
target_link_options(clast PRIVATE LINKER:-z,max-page-size=0x200000,-z,separate-code)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
set(CLAST_COMPAT_NAMES clspv clspv-reflection llvm-spirv CACHE INTERNAL "Other names of clast")
foreach(name IN LISTS CLAST_COMPAT_NAMES)
  file(CREATE_LINK ../bin/clast ${PROJECT_BINARY_DIR}/compat/${name} SYMBOLIC)
endforeach()
