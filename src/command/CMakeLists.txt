clast_component(command DEPENDS clast_target clast_reflection)
if(EXISTS ${PROJECT_SOURCE_DIR}/src/compiler/CMakeLists.txt)
  target_link_libraries(clast_command PUBLIC clast_compiler)
endif()
