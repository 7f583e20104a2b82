# The stand-ins for clspv and llvm-spirv: commands that `clast` runs under those names, and clspv's
# API as a part of libclast.so.
clast_component(compat EXCEPT clspv_api.cpp DEPENDS clast_command)
target_sources(clast_library PRIVATE clspv_api.cpp)
target_link_libraries(clast_library PRIVATE clast_compat)
