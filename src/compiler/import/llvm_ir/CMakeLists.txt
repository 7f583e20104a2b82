clast_component(normalize USES_LLVM DEPENDS clast_ir)
