clast_gtest(images DEPENDS clast_compiler clast_runtime)
