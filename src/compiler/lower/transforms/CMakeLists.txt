clast_component(transforms USES_LLVM DEPENDS clast_ir)
