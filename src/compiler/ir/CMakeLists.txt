clast_component(ir USES_LLVM DEPENDS clast_support)
