clast_component(ir USES_LLVM DEPENDS clast_options)

find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json PATH_SUFFIXES spirv/unified1 REQUIRED)
set(grammars ${SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json
  ${SPIRV_GRAMMAR_DIR}/extinst.opencl.std.100.grammar.json)
set(tables ${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.inc)

add_executable(clast_generate_grammar ${PROJECT_SOURCE_DIR}/cmake/grammar/generate.cpp)
target_link_libraries(clast_generate_grammar PRIVATE clast_llvm_archives)
set_target_properties(clast_generate_grammar PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT ${tables}
  COMMAND clast_generate_grammar ${grammars} ${tables}
  DEPENDS clast_generate_grammar ${grammars})
target_sources(clast_ir PRIVATE ${tables})
set_source_files_properties(grammar.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
