add_library(clast_test_support STATIC driver.cpp main.cpp)
target_include_directories(clast_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests
  ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(clast_test_support PUBLIC CL_TARGET_OPENCL_VERSION=300
  PRIVATE "CLAST_TEST_ENVIRONMENT=\"$<JOIN:${CLAST_TEST_ENVIRONMENT},\\n>\"")
target_link_libraries(clast_test_support PUBLIC GTest::gtest ${OPENCL_LIBRARY})
target_precompile_headers(clast_test_support PRIVATE <gtest/gtest.h> ${CLAST_STANDARD_HEADERS})
add_dependencies(clast_test_support clast_icd)
