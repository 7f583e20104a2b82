find_package(nlohmann_json 3 REQUIRED)
clast_component(reflection DEPENDS clast_spirv clast_target)
target_link_libraries(clast_reflection PRIVATE nlohmann_json::nlohmann_json)
