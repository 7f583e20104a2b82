clast_gtest(images DEPENDS clast_compiler clast_runtime)
if(CLAST_SWIFTSHADER)
  # SwiftShader writes flat images correctly, but does not tell the validation layer that it can.
  clast_driver_test(images/minimal ENVIRONMENT ${CLAST_MINIMAL_DEVICE} CLAST_VALIDATE=0
    COMMAND images_tests --gtest_brief=1 --gtest_filter=Images.*)
endif()
