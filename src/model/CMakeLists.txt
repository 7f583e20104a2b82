find_package(nlohmann_json 3 REQUIRED)
clast_component(model DEPENDS clast_spirv)
target_link_libraries(clast_model PRIVATE nlohmann_json::nlohmann_json)
