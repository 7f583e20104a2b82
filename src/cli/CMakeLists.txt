if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/compiler/CMakeLists.txt)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(clast ${sources})
target_compile_definitions(clast PRIVATE CL_TARGET_OPENCL_VERSION=300)

# Each shared library and each relocation adds to the time that every compile takes. These archives
# come first, so that the shared libraries that LLVM names are not needed.
foreach(name png z zstd)
  find_library(${name}_archive lib${name}.a REQUIRED)
  target_link_libraries(clast PRIVATE ${${name}_archive})
endforeach()
target_link_libraries(clast PRIVATE clast_command clast_runtime)
set_target_properties(clast PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_link_options(clast PRIVATE -no-pie -static-libstdc++ -static-libgcc -Wl,--as-needed)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/compat)
foreach(name clspv clspv-reflection llvm-spirv)
  file(CREATE_LINK ../bin/clast ${PROJECT_BINARY_DIR}/compat/${name} SYMBOLIC)
endforeach()
