clast_component(writer USES_LLVM DEPENDS clast_dialect clast_model)
