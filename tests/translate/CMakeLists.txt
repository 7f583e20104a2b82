add_library(clast_through_spirv MODULE preload/through_spirv.cpp)
target_link_libraries(clast_through_spirv PRIVATE ${OPENCL_LIBRARY})
