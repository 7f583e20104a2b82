clast_component(spirv DEPENDS clast_support ${SPIRV_TOOLS_LIBRARY})
