find_package(OpenCL REQUIRED)

add_executable(clast-ulp device.cpp format.cpp functions.cpp main.cpp samples.cpp)
target_compile_definitions(clast-ulp PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clast-ulp PRIVATE OpenCL::OpenCL)
