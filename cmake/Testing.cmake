# What the tests that run kernels share.

find_package(GTest REQUIRED)
find_library(OPENCL_LIBRARY OpenCL REQUIRED)
find_file(CLAST_LAVAPIPE NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
  PATHS /usr/share/vulkan/icd.d REQUIRED)
find_file(CLAST_SWIFTSHADER vk_swiftshader_icd.json PATHS /usr/lib/chromium /usr/share/vulkan/icd.d
  DOC "SwiftShader's Vulkan manifest, for tests on a device with no optional features")

set(CLAST_TEST_ENVIRONMENT
  OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/icd XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache
  CLAST_VALIDATE=1)
set(CLAST_MINIMAL_DEVICE
  VK_ICD_FILENAMES=${CLAST_SWIFTSHADER} VK_DRIVER_FILES=${CLAST_SWIFTSHADER} CLAST_DEVICE=0)
# To be followed by CLAST_SMALL_DEVICE=NAME.
set(CLAST_WITH_LAYER VK_ADD_LAYER_PATH=${PROJECT_BINARY_DIR}/layer
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_CLAST_testing)

# clast_driver_test(NAME [ENVIRONMENT variable=value...] COMMAND command...)
#
# Adds a test that runs on this build's driver, and fails if the validation layer says anything.
function(clast_driver_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ENVIRONMENT;COMMAND")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set(seconds 300)
  if(CLAST_SANITIZE)
    set(seconds 1500)
  endif()
  set_tests_properties(${name} PROPERTIES TIMEOUT ${seconds}
    FAIL_REGULAR_EXPRESSION "clast: validation:"
    ENVIRONMENT "${CLAST_TEST_ENVIRONMENT};${arg_ENVIRONMENT}")
endfunction()

# clast_gtest(NAME [DEPENDS target...] [ENVIRONMENT variable=value...])
#
# Makes the program NAME_tests from the current folder's .cpp files and tests/support, and the test
# NAME that runs it.
function(clast_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;ENVIRONMENT")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE clast_test_support ${arg_DEPENDS})
  # The precompiled header is a library's.
  target_compile_options(${name}_tests PRIVATE -fPIC)
  target_precompile_headers(${name}_tests REUSE_FROM clast_test_support)
  clast_driver_test(${name} ENVIRONMENT ${arg_ENVIRONMENT} COMMAND ${name}_tests --gtest_brief=1)
endfunction()
