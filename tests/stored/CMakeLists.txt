# Files that earlier releases stored, which every later one must open. They are never made again.
clast_gtest(stored DEPENDS clast_runtime)
target_compile_definitions(stored_tests PRIVATE CLAST_STORED="${CMAKE_CURRENT_SOURCE_DIR}")
