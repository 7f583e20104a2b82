add_library(clast_layer MODULE layer.cpp small_devices.cpp statistics.cpp)
target_compile_definitions(clast_layer PRIVATE VK_NO_PROTOTYPES)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/layer/clast_layer.json INPUT manifest.json.in)
set_target_properties(clast_layer PROPERTIES CXX_VISIBILITY_PRESET default)
