clast_gtest(translate DEPENDS clast_library clast_llvm_archives)
target_compile_definitions(translate_tests PRIVATE CLAST_COMMAND="$<TARGET_FILE:clast>")
add_dependencies(translate_tests clast)

add_library(clast_through_spirv MODULE preload/through_spirv.cpp)
target_link_libraries(clast_through_spirv PRIVATE ${OPENCL_LIBRARY})
