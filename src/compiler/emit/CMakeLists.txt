clast_component(writer USES_LLVM DEPENDS clast_ir clast_model)
