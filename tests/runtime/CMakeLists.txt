clast_gtest(runtime DEPENDS clast_runtime clast_library)
