file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/helper_main\\.cpp$")
add_library(clast_opencl OBJECT ${sources})
target_link_libraries(clast_opencl PUBLIC clast_runtime)
target_precompile_headers(clast_opencl REUSE_FROM clast_support)
foreach(version 1_0 1_1 1_2 2_0 2_2)
  target_compile_definitions(clast_opencl PUBLIC CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()

# The library keeps threads and exit handlers, so it must never be unloaded.
add_library(clast_icd MODULE helper_main.cpp)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(clast_icd PROPERTIES OUTPUT_NAME clast-opencl LINK_DEPENDS ${exports})
target_link_libraries(clast_icd PRIVATE clast_opencl clast_worker_main)
target_link_options(clast_icd PRIVATE
  -Wl,--version-script=${exports} -Wl,-Bsymbolic -Wl,-z,defs -Wl,-z,nodelete)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/icd/clast.icd CONTENT "$<TARGET_FILE:clast_icd>\n")
