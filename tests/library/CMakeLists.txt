clast_gtest(library DEPENDS clast_library)
