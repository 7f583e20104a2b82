add_executable(clast-pipelines pipelines.cpp ${PROJECT_SOURCE_DIR}/tests/support/driver.cpp)
target_include_directories(clast-pipelines PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(clast-pipelines PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(clast-pipelines PRIVATE ${OPENCL_LIBRARY})
