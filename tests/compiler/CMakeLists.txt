clast_gtest(compiler DEPENDS clast_compiler)
