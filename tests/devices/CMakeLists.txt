# Vulkan's loader takes a copy of a driver's manifest for a second device.
configure_file(${CLAST_LAVAPIPE} second.json COPYONLY)
set(two ${CLAST_LAVAPIPE}:${CMAKE_CURRENT_BINARY_DIR}/second.json)
set(environment VK_ICD_FILENAMES=${two} VK_DRIVER_FILES=${two} CLAST_DEVICE=)

clast_gtest(devices ENVIRONMENT ${environment})
clast_driver_test(devices/staged ENVIRONMENT ${environment} CLAST_STAGE_TRANSFERS=1
  COMMAND devices_tests --gtest_brief=1)
