clast_gtest(runtime DEPENDS clast_runtime)
