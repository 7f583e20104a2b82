find_package(Vulkan REQUIRED)
clast_gtest(opencl DEPENDS Vulkan::Vulkan)
foreach(version 1_0 1_1 1_2)
  target_compile_definitions(opencl_tests PRIVATE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
clast_driver_test(opencl/staged ENVIRONMENT CLAST_STAGE_TRANSFERS=1
  COMMAND opencl_tests --gtest_brief=1 --gtest_filter=Buffers.*:Events.*:Queues.*:ImageTransfers.*:ImageCalls.*:*SharedMemory.*:Svm.*:CommandBuffers.*:Semaphores.*)
if(CLAST_SWIFTSHADER)
  clast_driver_test(opencl/minimal ENVIRONMENT ${CLAST_MINIMAL_DEVICE}
    COMMAND opencl_tests --gtest_brief=1
      --gtest_filter=Buffers.*:Events.*:Kernels.*:*Variants.*:FreeGroups.*:*Pointers.*:Failures.*:WideRanges.*:SharedHostMemory.*:CommandBuffers.*)
endif()
foreach(device powervr-bxs raspberry-pi-5)
  clast_driver_test(opencl/${device} ENVIRONMENT ${CLAST_WITH_LAYER} CLAST_SMALL_DEVICE=${device}
    COMMAND opencl_tests --gtest_brief=1 --gtest_filter=DeviceLimits.*)
endforeach()
# It has several queues, and the host reaches its memory.
clast_driver_test(opencl/radeon-integrated
  ENVIRONMENT ${CLAST_WITH_LAYER} CLAST_SMALL_DEVICE=radeon-integrated
  COMMAND opencl_tests --gtest_brief=1 --gtest_filter=Queues.*:Events.*:Semaphores.*)

add_test(NAME opencl/exports COMMAND sh -c
  "test \"$(${CMAKE_NM} -D --defined-only -j $<TARGET_FILE:clast_icd> | xargs)\" = \
   'clGetExtensionFunctionAddress clGetPlatformInfo clIcdGetPlatformIDsKHR'")
