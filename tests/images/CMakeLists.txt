# Newer layers match an image's type of texel against reads that the kernel does not carry out.
clast_gtest(images DEPENDS clast_compiler clast_runtime
  ENVIRONMENT VK_LAYER_MESSAGE_ID_FILTER=VUID-vkCmdDispatch-format-07753)
if(CLAST_SWIFTSHADER)
  # SwiftShader's shaderStorageImageWriteWithoutFormat covers texel buffers, but it omits their
  # format bit, which is all that the layer looks at.
  clast_driver_test(images/minimal ENVIRONMENT ${CLAST_MINIMAL_DEVICE}
    VK_LAYER_MESSAGE_ID_FILTER=VUID-vkCmdDispatch-OpTypeImage-07029
    COMMAND images_tests --gtest_brief=1 --gtest_filter=Images.*)
endif()
